volrender_test(backend SOURCES bricks_test.cpp geometry_test.cpp modes_test.cpp opacity_test.cpp pack_test.cpp quality_test.cpp scenes.cpp
               LIBRARIES volrender_backend PkgConfig::HWY)
