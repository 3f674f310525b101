#pragma once

/// Compiles a function once for each instruction set, and chooses among them when the program starts.
#ifdef __x86_64__
#define CNM_VECTORISED [[gnu::target_clones("avx2", "default")]]
/// For long rows, which gain from AVX-512.
#define CNM_WIDELY_VECTORISED [[gnu::target_clones("avx512f", "avx2", "default")]]
#else
#define CNM_VECTORISED
#define CNM_WIDELY_VECTORISED
#endif
