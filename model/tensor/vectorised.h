#pragma once

/// Compiles a function once for each instruction set, and chooses among them when the program starts.
#ifdef __x86_64__
#define CNM_VECTORISED [[gnu::target_clones("avx2", "default")]]
#else
#define CNM_VECTORISED
#endif
