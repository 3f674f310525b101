function(cnm_enable_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual
        -Wno-missing-field-initializers $<$<BOOL:${CNM_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# cnm_library(NAME SOURCES ... [PUBLIC ...] [PRIVATE ...] [MOC]) adds cnm_NAME, included as "NAME/file.h".
function(cnm_library name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "MOC" "" "SOURCES;PUBLIC;PRIVATE")
    add_library(cnm_${name} STATIC ${arg_SOURCES})
    cmake_path(GET CMAKE_CURRENT_SOURCE_DIR PARENT_PATH include_root)
    target_include_directories(cnm_${name} PUBLIC "${include_root}")
    target_link_libraries(cnm_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_target_properties(cnm_${name} PROPERTIES AUTOMOC ${arg_MOC} UNITY_BUILD ${CNM_UNITY_BUILD})
    cnm_enable_warnings(cnm_${name})
endfunction()

# Almost all the time of code that calls LibTorch is spent inside LibTorch, so -O1 and a shared precompiled header
# shorten the build and cost nothing.
function(cnm_uses_libtorch target)
    target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
    if(target STREQUAL "cnm_net")
        target_precompile_headers(cnm_net PRIVATE "${PROJECT_SOURCE_DIR}/model/net/tensor.h")
    else()
        target_precompile_headers(${target} REUSE_FROM cnm_net)
    endif()
endfunction()
