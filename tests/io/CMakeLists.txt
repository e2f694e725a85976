find_package(ZLIB REQUIRED)
volrender_test(io SOURCES array_formats_test.cpp bad_input_test.cpp dicom_test.cpp dicom_writer.cpp isolated_test.cpp
               property_test.cpp real_files_test.cpp samples.cpp text_headers_test.cpp tiff_test.cpp writers.cpp
               LIBRARIES volrender_io volrender_format_libraries ZLIB::ZLIB)
