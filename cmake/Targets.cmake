function(cnm_enable_warnings target)
    target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wnon-virtual-dtor -Woverloaded-virtual
        -Wno-missing-field-initializers $<$<BOOL:${CNM_WARNINGS_AS_ERRORS}>:-Werror>)
endfunction()

# cnm_library(FOLDER ...) makes a library of every source in the folder and below, such as cnm_engine_api for engine/api.
#   USES       our folders that it may include. They must have been added already, so the layers have no cycle
#   PUBLIC, PRIVATE   other libraries
#   EXCLUDE    a pattern of sources to leave out
#   NAMESPACE  in place of "cnm::inline NAME"
#   PROGRAM    makes this executable in place of a library
#   TORCH      it may include LibTorch
#   MOC        it has signals
function(cnm_library folder)
    cmake_parse_arguments(PARSE_ARGV 1 arg "MOC;TORCH" "EXCLUDE;NAMESPACE;PROGRAM" "USES;PUBLIC;PRIVATE")
    string(REPLACE "/" "_" name ${folder})
    file(GLOB_RECURSE files CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.h")
    if(arg_EXCLUDE)
        list(FILTER files EXCLUDE REGEX "${arg_EXCLUDE}")
    endif()
    if(NOT arg_NAMESPACE)
        set(arg_NAMESPACE "cnm::inline ${name}")
    endif()

    set(checked "${CMAKE_CURRENT_BINARY_DIR}/${name}.checked")
    set(check "${PROJECT_SOURCE_DIR}/cmake/CheckLayers.cmake")
    add_custom_command(OUTPUT "${checked}" DEPENDS ${files} "${check}" COMMENT "Checking the layer ${folder}" VERBATIM
        COMMAND ${CMAKE_COMMAND} "-DFOLDER=${folder}" "-DUSES=${arg_USES}" "-DNAMESPACE=${arg_NAMESPACE}" "-DFILES=${files}"
            -P "${check}"
        COMMAND ${CMAKE_COMMAND} -E touch "${checked}")

    if(arg_PROGRAM)
        set(target ${arg_PROGRAM})
        add_executable(${target} ${files} "${checked}")
    else()
        set(target cnm_${name})
        add_library(${target} STATIC ${files} "${checked}")
    endif()
    foreach(used ${arg_USES})
        string(REPLACE "/" "_" library cnm_${used})
        if(NOT TARGET ${library})
            message(FATAL_ERROR "${folder} cannot use ${used}, which is not an earlier layer.")
        endif()
        target_link_libraries(${target} PUBLIC ${library})
    endforeach()
    target_include_directories(${target} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(${target} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
    set_target_properties(${target} PROPERTIES AUTOMOC ${arg_MOC} UNITY_BUILD ${CNM_UNITY_BUILD})
    cnm_enable_warnings(${target})
    if(arg_TORCH)
        # Almost all the time of such code is spent inside LibTorch, so -O1 and one precompiled header shorten the build
        # and cost nothing.
        target_link_libraries(${target} PRIVATE LibTorch::LibTorch)
        target_compile_options(${target} PRIVATE $<$<NOT:$<CONFIG:Debug>>:-O1>)
        if(name STREQUAL "tensor")
            target_precompile_headers(${target} PRIVATE tensor/tensor.h)
        else()
            target_precompile_headers(${target} REUSE_FROM cnm_tensor)
        endif()
    endif()
endfunction()
