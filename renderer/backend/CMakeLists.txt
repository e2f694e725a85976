volrender_library(backend brick.cpp brick_cache.cpp brick_choice.cpp brick_layout.cpp brick_plan.cpp projector.cpp value_blocks.cpp
                  cell_map.cpp channel_medium.cpp cpu_device.cpp device.cpp display.cpp
                  field_survey.cpp kernel_choice.cpp march_space.cpp media.cpp medium_curve.cpp pack_store.cpp quality.cpp renderer.cpp
                  scene_limits.cpp shadows.cpp stage.cpp star_light.cpp texels.cpp transfer_table.cpp variants.cpp)
target_sources(volrender_backend PRIVATE light/diffuse_light.cpp light/levels.cpp light/light_passes.cpp
               light/path_tracer.cpp light/scatter_table.cpp light/star_spots.cpp stages.cpp)
target_link_libraries(volrender_backend PUBLIC volrender_scene volrender_kernels PRIVATE PkgConfig::HWY)
set_source_files_properties(texels.cpp value_blocks.cpp PROPERTIES COMPILE_OPTIONS -O3)
if(VOLRENDER_HAS_CUDA)
  target_sources(volrender_backend PRIVATE cuda_device.cpp cuda_texture.cpp)
endif()
