add_library(clfold_mpi ${CLFOLD_LIBRARY_KIND} exchange.cpp reduction.cpp)
add_library(clfold::mpi ALIAS clfold_mpi)
target_link_libraries(clfold_mpi PUBLIC clfold::clfold MPI::MPI_CXX PRIVATE $<BUILD_INTERFACE:clfold_common> fmt::fmt)
set_target_properties(clfold_mpi PROPERTIES
  EXPORT_NAME mpi
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
  INSTALL_RPATH "$ORIGIN"
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
