if(NOT TARGET volrender)
  return()
endif()
pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
volrender_test(cli SOURCES commands_test.cpp movies_test.cpp pictures_test.cpp program.cpp
               LIBRARIES volrender_output nlohmann_json::nlohmann_json PkgConfig::STB)
add_dependencies(test_cli volrender)
