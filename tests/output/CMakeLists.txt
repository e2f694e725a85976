volrender_test(output SOURCES output_test.cpp screenshot_test.cpp LIBRARIES volrender_output)

file(GLOB scenes CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/screenshots/*.json)
set(commands)
foreach(scene ${scenes})
  cmake_path(REPLACE_EXTENSION scene .png OUTPUT_VARIABLE picture)
  list(APPEND commands COMMAND volrender ${scene} --backend cpu --variant baseline -o ${picture})
endforeach()
add_custom_target(renew-screenshots ${commands} VERBATIM)
