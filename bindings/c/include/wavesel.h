/* wavesel's C interface, generated from src/ by cbindgen. docs/embedding.md has an example. */

#ifndef WAVESEL_H
#define WAVESEL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/**
 * What a diagnostic is.
 */
typedef enum wavesel_severity {
  /**
   * The flags or the input are wrong, or ask for what is not supported.
   */
  WAVESEL_SEVERITY_ERROR,
  /**
   * wavesel itself has failed. The compiler can still be used.
   */
  WAVESEL_SEVERITY_INTERNAL_ERROR,
  /**
   * A flag is ignored.
   */
  WAVESEL_SEVERITY_WARNING,
  /**
   * A decision, with "--remarks"; or the dumps of "--print-after".
   */
  WAVESEL_SEVERITY_REMARK,
} wavesel_severity;

/**
 * Holds checked flags and loaded patterns. Any number of threads may compile with one at the same time.
 */
typedef struct wavesel_compiler wavesel_compiler;

/**
 * The result of a compilation. All that is read from it lives until it is freed. Several threads may read it at once.
 */
typedef struct wavesel_output wavesel_output;

/**
 * Later versions may add fields at the end.
 */
typedef struct wavesel_diagnostic {
  enum wavesel_severity severity;
  /**
   * As the command prints it, in one or more lines.
   */
  const char *text;
  /**
   * The function that it is about, or NULL.
   */
  const char *function;
  /**
   * The place in the input, from 1. Both are 0 if it has none.
   */
  size_t line;
  size_t column;
} wavesel_diagnostic;

/**
 * What one function costs. Later versions may add fields at the end.
 */
typedef struct wavesel_statistics {
  const char *function;
  uint32_t code_bytes;
  uint32_t instructions;
  uint32_t sgprs;
  uint32_t vgprs;
  uint32_t spilled_sgprs;
  uint32_t spilled_vgprs;
  /**
   * For each lane.
   */
  uint32_t scratch_bytes;
  /**
   * For each workgroup.
   */
  uint32_t lds_bytes;
  /**
   * Waves on a SIMD.
   */
  uint32_t occupancy;
} wavesel_statistics;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

/**
 * The library's version, such as "0.1.0".
 */
const char *wavesel_version(void);

/**
 * Makes a compiler from the flags of the command, such as "-mcpu=gfx1100" and "-filetype=obj".
 *
 * Returns NULL if the flags are wrong. Unless `failure` is NULL, it is then set to an output whose diagnostic says why,
 * and otherwise to NULL.
 *
 * # Safety
 * `flags` points at `count` strings.
 */
struct wavesel_compiler *wavesel_compiler_new(const char *const *flags, size_t count, struct wavesel_output **failure);

/**
 * Frees a compiler, or does nothing with NULL. Its outputs stay valid.
 *
 * # Safety
 * No thread may still use it.
 */
void wavesel_compiler_free(struct wavesel_compiler *compiler);

/**
 * Compiles IR text, which needs no zero at its end. Diagnostics call it `name`, which may be NULL.
 *
 * Never returns NULL. Ask `wavesel_output_succeeded` whether the code can be used.
 *
 * # Safety
 * `ir` points at `size` bytes.
 */
struct wavesel_output *wavesel_compile(const struct wavesel_compiler *compiler,
                                       const char *name,
                                       const char *ir,
                                       size_t size);

/**
 * Whether there was no error.
 *
 * # Safety
 * Here and below, `output` is NULL or has not been freed.
 */
bool wavesel_output_succeeded(const struct wavesel_output *output);

/**
 * The object file or the text, followed by a zero that `size` does not count. `size` may be NULL.
 *
 * After an error it is empty, unless "--keep-going" has kept the functions that compile.
 *
 * # Safety
 * See `wavesel_output_succeeded`.
 */
const char *wavesel_output_code(const struct wavesel_output *output, size_t *size);

/**
 * The diagnostic with this index, or NULL past the last. Errors come first.
 *
 * # Safety
 * See `wavesel_output_succeeded`.
 */
const struct wavesel_diagnostic *wavesel_output_diagnostic(const struct wavesel_output *output, size_t index);

/**
 * The statistics of the function with this index among those that compiled, or NULL past the last.
 *
 * # Safety
 * See `wavesel_output_succeeded`.
 */
const struct wavesel_statistics *wavesel_output_statistics(const struct wavesel_output *output, size_t index);

/**
 * Frees an output, or does nothing with NULL.
 *
 * # Safety
 * No thread may still use it.
 */
void wavesel_output_free(struct wavesel_output *output);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* WAVESEL_H */
