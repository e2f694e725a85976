pkg_check_modules(IO_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libisal libpng libtiff-4>=4.5 pugixml)
pkg_check_modules(CFITSIO REQUIRED IMPORTED_TARGET cfitsio)
# Teem, nifticlib and GDCM have no CMake files that work with their libraries alone.
foreach(name teem nifti2 gdcmMSFF gdcmDSED gdcmCommon)
  find_library(${name}_LIBRARY ${name} REQUIRED)
endforeach()
find_path(NIFTI_INCLUDE_DIR nifti2_io.h PATH_SUFFIXES nifti REQUIRED)
find_path(GDCM_INCLUDE_DIR gdcmReader.h PATH_SUFFIXES gdcm-3.2 gdcm-3.0 REQUIRED)
add_library(volrender_format_libraries INTERFACE IMPORTED GLOBAL)
target_include_directories(volrender_format_libraries INTERFACE ${NIFTI_INCLUDE_DIR} ${GDCM_INCLUDE_DIR})
target_link_libraries(volrender_format_libraries INTERFACE PkgConfig::IO_LIBRARIES ${teem_LIBRARY} ${nifti2_LIBRARY}
                      ${gdcmDSED_LIBRARY} ${gdcmCommon_LIBRARY})

volrender_library(io convert.cpp data_files.cpp dicom.cpp dicom_file.cpp dicom_pixels.cpp dicom_series.cpp
                  dust_cloud.cpp dust_recipe.cpp file.cpp fits.cpp isolated.cpp layout.cpp load.cpp metaimage.cpp
                  module.cpp mrc.cpp nifti.cpp npy.cpp nrrd.cpp ome.cpp paths.cpp png_slice.cpp raw.cpp
                  slice_folder.cpp slices.cpp space.cpp stored_png.cpp stream.cpp text.cpp text_values.cpp tiff.cpp
                  tiff_file.cpp vtk.cpp)
target_link_libraries(volrender_io PUBLIC volrender_volume
                      PRIVATE nlohmann_json::nlohmann_json volrender_format_libraries ${CMAKE_DL_LIBS})
set_source_files_properties(convert.cpp dicom_pixels.cpp PROPERTIES COMPILE_OPTIONS -O3)
set_source_files_properties(dust_cloud.cpp PROPERTIES COMPILE_OPTIONS "-O3;-fno-math-errno")

# volrender_module(name source LIBRARIES...) makes lib/volrender-<name>.so, for module.hpp.
function(volrender_module name source)
  add_library(volrender-${name} MODULE ${source})
  target_link_libraries(volrender-${name} PRIVATE volrender_volume fmt::fmt ${ARGN})
  # The expression keeps generators from adding a folder for each build type.
  set_target_properties(volrender-${name} PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY $<1:${PROJECT_BINARY_DIR}/lib>)
  add_dependencies(volrender_io volrender-${name})
  set_property(GLOBAL APPEND PROPERTY VOLRENDER_MODULES volrender-${name})
endfunction()
# Linked into the program, these two libraries would take longer to start than all the rest of it.
volrender_module(dicom dicom_codec.cpp ${gdcmMSFF_LIBRARY} volrender_format_libraries)
volrender_module(fits fits_header.cpp PkgConfig::CFITSIO)
