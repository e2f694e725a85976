volrender_test(api SOURCES api_test.cpp LIBRARIES volrender_api nlohmann_json::nlohmann_json)

# The example sees only the public header and what the shared library exports.
add_executable(example_rings ${PROJECT_SOURCE_DIR}/examples/library/rings.cpp)
target_link_libraries(example_rings PRIVATE volrender::volrender)
set_target_properties(example_rings PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_test(NAME Library.ExampleRuns COMMAND example_rings)
