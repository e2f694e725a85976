pkg_check_modules(STB REQUIRED IMPORTED_TARGET stb)
volrender_library(test_program program.cpp)
target_link_libraries(volrender_test_program PUBLIC volrender_output volrender_test_support nlohmann_json::nlohmann_json
                      GTest::gmock)
volrender_test(cli SOURCES commands_test.cpp docs_test.cpp movies_test.cpp pictures_test.cpp references_test.cpp
               LIBRARIES volrender_test_program volrender_test_writers PkgConfig::STB)
add_dependencies(test_cli volrender volrender_manual)
