find_package(GTest REQUIRED)
include(GoogleTest)

# Test code waits on the product, so optimising it only slows the build.
add_compile_options($<$<COMPILE_LANGUAGE:CXX>:-O0>)

# volrender_test(part SOURCES ... LIBRARIES ...) makes the program test_<part>.
function(volrender_test part)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "" "SOURCES;LIBRARIES")
  add_executable(test_${part} ${test_SOURCES})
  target_link_libraries(test_${part} PRIVATE ${test_LIBRARIES} volrender_test_support fmt::fmt GTest::gmock_main)
  gtest_discover_tests(test_${part} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES)
endfunction()

foreach(part support volume io scene backend nebula output bench api viewer cli cluster)
  add_subdirectory(${part})
endforeach()
