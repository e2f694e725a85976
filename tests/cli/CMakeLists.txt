pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
volrender_test(cli SOURCES commands_test.cpp docs_test.cpp movies_test.cpp pictures_test.cpp program.cpp
               LIBRARIES volrender_output volrender_test_writers nlohmann_json::nlohmann_json PkgConfig::STB)
add_dependencies(test_cli volrender volrender_manual)
