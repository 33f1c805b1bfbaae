clfold_part(clfold_common STATIC files.cpp subprocess.cpp)
