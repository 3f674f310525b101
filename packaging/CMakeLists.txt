# An installation is bin/, lib/cnm-studio/ and share/, in any folder. The packages hold LibTorch's CPU part, and fetch the
# GPU runtime when it is wanted.
set(private_libraries lib/cnm-studio)
set(documents share/doc/cnm-studio)

set_target_properties(cnm PROPERTIES INSTALL_RPATH "$ORIGIN/../${private_libraries}/torch/lib")
set_target_properties(cnm-engine PROPERTIES INSTALL_RPATH "$ORIGIN/torch/lib")
install(TARGETS cnm cnm-studio RUNTIME DESTINATION bin)
install(TARGETS cnm-engine LIBRARY DESTINATION ${private_libraries})
install(DIRECTORY ../resources/ DESTINATION share/cnm-studio)
install(FILES cnm-studio.desktop DESTINATION share/applications)
install(FILES local.cnm_studio.CnmStudio.metainfo.xml DESTINATION share/metainfo)
install(FILES ../resources/icon.svg DESTINATION share/icons/hicolor/scalable/apps RENAME cnm-studio.svg)
install(FILES cnm.1 cnm-studio.1 DESTINATION share/man/man1)
install(FILES ../README.md ../CHANGELOG.md ../CONTRIBUTING.md ../LICENSE THIRD-PARTY.md DESTINATION ${documents})
install(DIRECTORY ../docs DESTINATION ${documents})

install(PROGRAMS ../scripts/grid.slurm DESTINATION share/cnm-studio/scripts)
install(FILES "${CMAKE_LIBRARY_OUTPUT_DIRECTORY}/libtorch-wheels.txt" DESTINATION ${private_libraries} OPTIONAL)
install(DIRECTORY "${CNM_LIBTORCH}/../licences/torch" "${CNM_LIBTORCH}/../licences/mkl_include"
    DESTINATION ${documents}/licences OPTIONAL)

# LibTorch's CPU part is linked to two of NVIDIA's libraries, which we may not ship and which only its profiler calls.
# An empty library takes their place. It defines no function, so the real ones serve once the GPU runtime is loaded.
add_library(cnm-no-cuda SHARED no_cuda.cpp)
target_link_options(cnm-no-cuda PRIVATE "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/no_cuda.map")
add_dependencies(cnm cnm-no-cuda)
set(torch_libraries ${private_libraries}/torch/lib)
install(TARGETS cnm-no-cuda LIBRARY DESTINATION ${torch_libraries})
install(FILES "${CNM_LIBTORCH}/lib/libtorch_cpu.so" "${CNM_LIBTORCH}/lib/libc10.so" DESTINATION ${torch_libraries})
install(CODE "execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND patchelf
    --replace-needed libcudart.so.12 libcnm-no-cuda.so --replace-needed libcupti.so.12 libcnm-no-cuda.so
    \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${torch_libraries}/libtorch_cpu.so\")")

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME cnm-studio)
set(CPACK_PACKAGE_CONTACT "The CNM Studio project")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Captions photos, and shows why the model chose each word")
set(CPACK_PACKAGE_DESCRIPTION "A window and a command line for captioning photos with CNM, looking inside the model,\nteaching with it, and running side-by-side evaluations.")
set(CPACK_PACKAGE_DIRECTORY "${PROJECT_BINARY_DIR}/packages")
set(CPACK_PACKAGE_FILE_NAME "cnm-studio-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR}")
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# What is opened at run time, which the linker's records do not show.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "ca-certificates, fonts-dejavu-core, libqt6sql6-sqlite, qt6-image-formats-plugins, qt6-qpa-plugins")
# Each release has only some of these plugins, and apt passes over a recommended package that does not exist.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, libheif-plugin-dav1d, libheif-plugin-libde265, qt6-svg-plugins, qt6-wayland")
include(CPack)
