find_package(ZLIB REQUIRED)

volrender_library(test_writers dicom_writer.cpp samples.cpp writers.cpp)
target_link_libraries(volrender_test_writers PUBLIC volrender_io volrender_test_support GTest::gmock
                      PRIVATE ${gdcmMSFF_LIBRARY} volrender_format_libraries ZLIB::ZLIB)

volrender_test(io SOURCES array_formats_test.cpp bad_input_test.cpp dicom_test.cpp isolated_test.cpp property_test.cpp
               real_files_test.cpp text_headers_test.cpp tiff_test.cpp LIBRARIES volrender_test_writers)
# Apart, so that the readers can be built with sanitizers and without the back end.
volrender_test(io_pictures SOURCES pictures_test.cpp LIBRARIES volrender_backend volrender_test_writers)
