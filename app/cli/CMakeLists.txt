cnm_library(progress_printer SOURCES progress_printer.cpp PUBLIC cnm_base)

add_executable(cnm caption.cpp evaluate.cpp features.cpp main.cpp options.cpp score.cpp tagger.cpp train.cpp)
target_link_libraries(cnm PRIVATE CLI11::CLI11 cnm_engine cnm_hub cnm_photo cnm_progress_printer cnm_train)
target_compile_definitions(cnm PRIVATE CNM_VERSION="${PROJECT_VERSION}")
cnm_enable_warnings(cnm)

# These files only parse arguments, and optimising CLI11 for each of them would triple their build time.
target_compile_options(cnm PRIVATE -O0)
target_precompile_headers(cnm PRIVATE <CLI/CLI.hpp>)
