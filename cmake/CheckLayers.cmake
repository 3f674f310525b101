# Run by the build for each library. It fails if one of FILES includes a folder that is neither FOLDER nor among USES, or
# is outside NAMESPACE, or is a header that brings in the JSON library. It reads the text, so unlike separate include
# paths it also judges a header that only other libraries compile.
cmake_minimum_required(VERSION 3.22)

string(JOIN "|" allowed ${FOLDER} ${USES})
foreach(file ${FILES})
    file(STRINGS "${file}" lines REGEX "^ *# *include|^namespace cnm" ENCODING UTF-8)
    foreach(line IN LISTS lines)
        if(line MATCHES "^namespace")
            if(NOT line MATCHES "^namespace ${NAMESPACE}(::[a-z0-9]+)? {")
                message(SEND_ERROR "${file}: the namespace of ${FOLDER} is ${NAMESPACE}.")
            endif()
        elseif(line MATCHES "\\.\\./" OR (line MATCHES "\"" AND NOT line MATCHES "\"(${allowed})/"))
            message(SEND_ERROR "${file}: ${line} is outside the USES of ${FOLDER}. See CONTRIBUTING.md.")
        elseif(line MATCHES "json/|nlohmann/" AND NOT line MATCHES "fwd"
               AND file MATCHES "\\.h$" AND NOT file MATCHES "json(/[a-z_]+)?\\.h$")
            message(SEND_ERROR "${file}: a header includes base/json/json_fwd.h, and leaves the rest to its source.")
        endif()
    endforeach()
endforeach()
