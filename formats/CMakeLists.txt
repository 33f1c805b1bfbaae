find_package(nlohmann_json 3.11 REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS *.cpp problems/*.cpp)
clfold_part(clfold_formats OBJECT ${sources})
target_link_libraries(clfold_formats PRIVATE clfold_generator nlohmann_json::nlohmann_json)

# Only the tool reads archives, so the library needs no zip reader.
if(CLFOLD_BUILD_TOOL OR CLFOLD_BUILD_TESTS)
  find_package(Minizip REQUIRED)
  file(GLOB sources CONFIGURE_DEPENDS archives/*.cpp)
  clfold_part(clfold_archives STATIC ${sources})
  target_include_directories(clfold_archives SYSTEM PRIVATE ${Minizip_INCLUDE_DIR})
  target_link_libraries(clfold_archives
    PRIVATE clfold_support nlohmann_json::nlohmann_json ${Minizip_LIBRARY} ZLIB::ZLIB)
endif()
