volrender_test(bench SOURCES bench_test.cpp code_test.cpp report_test.cpp timing_test.cpp tuning_test.cpp
               LIBRARIES volrender_bench nlohmann_json::nlohmann_json)
if(VOLRENDER_HAS_CUDA)
  target_sources(test_bench PRIVATE proof_test.cpp)
  target_link_libraries(test_bench PRIVATE volrender_loops)
endif()
