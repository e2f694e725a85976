pkg_check_modules(IO_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL cfitsio libisal libpng libtiff-4>=4.5 pugixml)
# Teem, nifticlib and GDCM have no CMake files that work with their libraries alone.
foreach(name teem nifti2 gdcmMSFF gdcmDSED gdcmCommon)
  find_library(${name}_LIBRARY ${name} REQUIRED)
  list(APPEND found_libraries ${${name}_LIBRARY})
endforeach()
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_path(GDCM_INCLUDE_DIR gdcmReader.h PATH_SUFFIXES gdcm-3.2 gdcm-3.0 REQUIRED)
add_library(volrender_format_libraries INTERFACE IMPORTED GLOBAL)
target_include_directories(volrender_format_libraries INTERFACE ${NIFTI_INCLUDE_DIR} ${GDCM_INCLUDE_DIR})
target_link_libraries(volrender_format_libraries INTERFACE PkgConfig::IO_LIBRARIES ${found_libraries})

volrender_library(io convert.cpp data_files.cpp dicom.cpp dicom_codec.cpp dicom_file.cpp dicom_pixels.cpp
                  dicom_series.cpp file.cpp fits.cpp isolated.cpp layout.cpp load.cpp metaimage.cpp mrc.cpp nifti.cpp
                  npy.cpp nrrd.cpp ome.cpp png_slice.cpp raw.cpp slice_folder.cpp slices.cpp space.cpp stream.cpp
                  text.cpp text_values.cpp tiff.cpp tiff_file.cpp vtk.cpp)
target_sources(volrender_io PRIVATE dust_cloud.cpp dust_recipe.cpp)
target_link_libraries(volrender_io PUBLIC volrender_volume PRIVATE nlohmann_json::nlohmann_json volrender_format_libraries)
set_source_files_properties(convert.cpp dicom_pixels.cpp PROPERTIES COMPILE_OPTIONS -O3)
set_source_files_properties(dust_cloud.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno")
