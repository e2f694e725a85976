if(TARGET volrender_cluster)
  volrender_test(cluster SOURCES ranks_test.cpp LIBRARIES volrender_test_program volrender_test_writers)
  add_dependencies(test_cluster volrender)
endif()
