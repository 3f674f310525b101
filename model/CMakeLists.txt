foreach(folder base trace text metrics net train photo hub engine)
    add_subdirectory(${folder})
endforeach()
