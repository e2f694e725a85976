volrender_test(volume SOURCES volume_test.cpp LIBRARIES volrender_volume)
