# The layers, lowest first. cmake/Targets.cmake explains the arguments.
cnm_library(base PUBLIC json::json Threads::Threads PRIVATE csv::csv)
cnm_library(trace USES base)
cnm_library(text USES base trace PRIVATE utf8proc::utf8proc)
cnm_library(stats PRIVATE math::math)
cnm_library(spec USES base trace)
if(EXIV2_LIBRARY)
    cnm_library(data USES base trace text EXCLUDE "_absent.cpp" PRIVATE "${EXIV2_LIBRARY}")
else()
    cnm_library(data USES base trace text EXCLUDE "photo_metadata.cpp")
endif()
cnm_library(metrics USES base trace text stats data PRIVATE utf8proc::utf8proc)
cnm_library(experiment USES base spec)
cnm_library(gpu USES base PRIVATE ${CMAKE_DL_LIBS})

cnm_library(tensor TORCH USES base spec gpu PRIVATE ${CMAKE_DL_LIBS} gomp)
if(CNM_SERVER)
    cnm_library(vision TORCH USES base trace text spec tensor EXCLUDE "word_pieces.cpp")
else()
    find_library(SENTENCEPIECE_LIBRARY sentencepiece REQUIRED)
    # From 0.2.2, SentencePiece returns Abseil's types, but does not name Abseil among what it needs.
    find_package(absl QUIET)
    cnm_library(vision TORCH USES base trace text spec tensor EXCLUDE "_absent.cpp"
        PRIVATE "${SENTENCEPIECE_LIBRARY}" $<TARGET_NAME_IF_EXISTS:absl::status>)
endif()
cnm_library(search TORCH USES base text tensor)
cnm_library(captioner TORCH USES base trace text spec tensor vision)
cnm_library(explain TORCH USES base trace text metrics tensor vision search captioner)
if(CNM_DEVICE_CHECK)
    cnm_library(features TORCH USES base text spec data experiment tensor vision EXCLUDE "/features/import/")
else()
    cnm_library(features TORCH USES base text spec data experiment tensor vision PRIVATE b64::b64 libzip::zip)
endif()
cnm_library(train TORCH USES base trace text stats spec data metrics experiment tensor vision captioner explain features)
cnm_library(engine/api USES base trace spec)
cnm_library(engine/pipeline TORCH USES base trace spec gpu tensor vision explain engine/api)

# Without OpenMP, at::parallel_for quietly runs on one thread. So only this file calls it.
set_source_files_properties(tensor/workers.cpp PROPERTIES COMPILE_OPTIONS -fopenmp SKIP_PRECOMPILE_HEADERS ON)
# These do their own arithmetic.
set_source_files_properties(vision/regions/colour_grid.cpp vision/regions/uniform_areas.cpp PROPERTIES
    COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O3> SKIP_PRECOMPILE_HEADERS ON)
set_source_files_properties(tensor/layers/byte_loops.cpp tensor/layers/cpu_loops.cpp vision/layers/int8_loops.cpp PROPERTIES
    COMPILE_OPTIONS "-O3;-ffast-math;-fopenmp-simd" SKIP_PRECOMPILE_HEADERS ON)

if(CNM_SERVER)
    return()
endif()

find_library(HEIF_LIBRARY heif REQUIRED) # libheif's CMake package accepts no version but its own.
find_library(LCMS_LIBRARY lcms2 REQUIRED)
find_package(JPEG REQUIRED)
find_package(TIFF REQUIRED)
cnm_library(photo USES base data PUBLIC Qt6::Gui
    PRIVATE ${HEIF_LIBRARY} ${LCMS_LIBRARY} JPEG::JPEG OpenCV::Imgproc TIFF::TIFF)
cnm_library(hub USES base spec gpu PUBLIC Qt6::Core PRIVATE Qt6::Network libzip::zip)
cnm_library(video USES base text PUBLIC Qt6::Gui)
cnm_library(folder USES base trace text data engine/api photo video)
find_package(PkgConfig REQUIRED)
pkg_check_modules(QrCode REQUIRED IMPORTED_TARGET qrcodegencpp)
pkg_check_modules(Markdown REQUIRED IMPORTED_TARGET md4c)
pkg_check_modules(Icu REQUIRED IMPORTED_TARGET icu-uc)
cnm_library(study USES base trace text stats spec data metrics photo
    PRIVATE Eigen3::Eigen PkgConfig::Icu PkgConfig::Markdown PkgConfig::QrCode Qt6::Network Qt6::Sql)
# Boost.Beast is slow to compile, so only this file includes it, and a change to its neighbours leaves it alone.
set_source_files_properties(study/serving/http_server.cpp PROPERTIES
    COMPILE_OPTIONS $<$<NOT:$<CONFIG:Debug>>:-O1> SKIP_UNITY_BUILD_INCLUSION ON)

# The pipeline as a library that the window opens at run time, and the code that opens it.
add_library(cnm-engine MODULE engine/plugin/engine_entry.cpp)
target_link_libraries(cnm-engine PRIVATE cnm_engine_pipeline)
cnm_enable_warnings(cnm-engine)
cnm_library(engine/loader USES base engine/api PRIVATE ${CMAKE_DL_LIBS})
add_dependencies(cnm_engine_loader cnm-engine)
# Under deep binding, a program must not hold its own copies of variables such as std::cerr, which -fPIE allows.
target_compile_options(cnm_engine_loader INTERFACE -fPIC)
