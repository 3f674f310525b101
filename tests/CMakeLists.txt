option(CNM_ONLY_QUICK_TESTS "Build only the tests that are labelled quick" OFF)

add_library(cnm_suite_main STATIC support/suite_main.cpp)
target_include_directories(cnm_suite_main PUBLIC .)
target_link_libraries(cnm_suite_main PUBLIC Qt6::Test)
target_compile_definitions(cnm_suite_main PUBLIC CNM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_compile_options(cnm_suite_main PUBLIC -O0 -include support/suite.h)
cnm_enable_warnings(cnm_suite_main)
add_custom_target(quick-tests)

# cnm_tests(PROGRAM QUICK FOLDER/NAME... SLOW FOLDER/NAME... USES LIBRARY...) builds each FOLDER/test_NAME.cpp into one
# program, which runs a test when it is called by the link test_NAME. Quick tests download nothing, and take seconds.
function(cnm_tests group)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "QUICK;SLOW;USES")
    set(program ${group}-tests)
    set(sources "")
    foreach(path ${arg_QUICK} ${arg_SLOW})
        cmake_path(GET path PARENT_PATH folder)
        cmake_path(GET path FILENAME name)
        add_custom_target(test_${name})
        if(CNM_ONLY_QUICK_TESTS AND path IN_LIST arg_SLOW)
            continue()
        endif()
        list(APPEND sources ${folder}/test_${name}.cpp)
        add_dependencies(test_${name} ${program})
        file(CREATE_LINK ${program} "${CMAKE_CURRENT_BINARY_DIR}/test_${name}" SYMBOLIC)
        add_test(NAME ${name} COMMAND "${CMAKE_CURRENT_BINARY_DIR}/test_${name}")
        set_tests_properties(${name} PROPERTIES ENVIRONMENT
            "GOMP_SPINCOUNT=3000;QT_QPA_PLATFORM=offscreen;XDG_DATA_HOME=${CMAKE_CURRENT_BINARY_DIR}/data-home")
        if(path IN_LIST arg_QUICK)
            set_tests_properties(${name} PROPERTIES LABELS quick)
            add_dependencies(quick-tests ${program})
        endif()
    endforeach()
    if(sources)
        add_executable(${program} ${sources})
        target_link_libraries(${program} PRIVATE cnm_suite_main ${arg_USES})
        set_target_properties(${program} PROPERTIES
            AUTOMOC ON UNITY_BUILD ${CNM_UNITY_BUILD} RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
        cnm_enable_warnings(${program})
    endif()
endfunction()

add_subdirectory(device)
set(window cnm_engine_loader cnm_studio_pages cnm_studio_shell)

cnm_tests(file
    QUICK base/files base/limits trace/trace text/markup text/text text/naming data_sets/data_sets data_sets/layouts
        data_sets/sidecars folder/folder folder/caption_lists folder/review photo/photo photo/formats video/video hub/hub
        hub/gpu_runtime
    USES cnm_export cnm_hub Qt6::Network libzip::zip ${EXIV2_LIBRARY} ${HEIF_LIBRARY} jpeg lcms2 tiff)
cnm_tests(study
    QUICK metrics/metrics metrics/grid study/sources study/shown
    SLOW study/statistics study/power study/scores study/serving study/reports
    USES cnm_export Qt6::Network Qt6::Widgets)
cnm_tests(store SLOW study/store USES cnm_export Qt6::Sql) # It has a main() of its own.
cnm_tests(network
    QUICK search/search captioner/captioner captioner/kernels captioner/peer vision/int8
    SLOW vision/vision vision/siglip vision/backbones
    USES cnm_explain LibTorch::LibTorch cnm_hub cnm_photo)
set_source_files_properties(vision/test_siglip.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON) # It shares names with test_vision.
add_test(NAME int8_without_vnni COMMAND "${CMAKE_CURRENT_BINARY_DIR}/test_int8")
set_tests_properties(int8_without_vnni PROPERTIES ENVIRONMENT ONEDNN_MAX_CPU_ISA=AVX2 LABELS quick)
cnm_tests(training
    QUICK features/features train/open_names extensions/parts
    SLOW train/training train/variants train/attention
    USES cnm_engine_pipeline cnm_train LibTorch::LibTorch cnm_hub cnm_photo)
cnm_tests(device SLOW device/device device/faults USES cnm_device)
cnm_tests(command
    SLOW app/cli app/safe_defaults app/cells app/server app/what_if app/doctor manual/guides
    USES cnm_engine_loader cnm_experiment cnm_folder cnm_hub cnm_metrics Qt6::Network)
cnm_tests(window
    QUICK widgets/widgets widgets/overlay extensions/window manual/manual app/jobs app/explanation app/lesson_claims
    SLOW app/studio app/swapping app/train_page app/live app/pointing app/figures app/teaching app/lessons app/session
        app/study_page app/folder_page app/reviewing app/screen_reader app/names app/gpu_in_window app/shell
    USES ${window} Qt6::Network libzip::zip)

foreach(test doctor figures folder_page gpu_in_window guides live names reviewing safe_defaults serving study_page swapping train_page what_if)
    add_dependencies(test_${test} cnm)
endforeach()
add_dependencies(test_cli cnm cnm-bench)
add_dependencies(test_cells cnm cnm-server)
add_dependencies(test_server cnm-server)

add_library(fake_driver SHARED support/fake_driver.cpp)
set_target_properties(fake_driver PROPERTIES
    OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests/fake-driver")
cnm_enable_warnings(fake_driver)
add_dependencies(test_doctor cnm-server fake_driver)

# cnm_benchmark(TARGET FILE LIBRARY...) builds bench/FILE.cpp.
function(cnm_benchmark target file)
    add_executable(${target} bench/${file}.cpp)
    target_include_directories(${target} PRIVATE .)
    target_link_libraries(${target} PRIVATE cnm_brief_spinning ${ARGN})
    cnm_enable_warnings(${target})
endfunction()

cnm_benchmark(cnm-bench bench cnm_engine_loader cnm_folder cnm_hub)
cnm_benchmark(cnm-bench-photos photos cnm_engine_loader cnm_folder cnm_hub)
cnm_benchmark(cnm-bench-pages pages ${window})
cnm_benchmark(cnm-bench-training training LibTorch::LibTorch cnm_train)
add_dependencies(cnm-bench-pages cnm)

# Only compiled here, so that it keeps up with the parsers. scripts/fuzz.sh builds it with libFuzzer.
add_library(fuzz_parsers OBJECT fuzz/fuzz_parsers.cpp)
target_link_libraries(fuzz_parsers PRIVATE LibTorch::LibTorch cnm_train)
cnm_enable_warnings(fuzz_parsers)
