/* What the header promises: errors as values, NULL as harmless, and one compiler for many threads. It prints nothing. */
#include <assert.h>
#include <pthread.h>
#include <string.h>
#include <wavesel.h>

static const char GOOD[] = "define float @twice(float %x) {\n  %y = fadd float %x, %x\n  ret float %y\n}\n";
static const char BAD[] = "define float @broken() {\n  ret float %missing\n}\n";

static void expect_failure(wavesel_output *output, const char *words, size_t line) {
  size_t size = 1;
  const wavesel_diagnostic *error = wavesel_output_diagnostic(output, 0);
  assert(!wavesel_output_succeeded(output));
  assert(*wavesel_output_code(output, &size) == 0 && size == 0);
  assert(error->severity == WAVESEL_SEVERITY_ERROR && strstr(error->text, words) && error->line == line);
  assert(!wavesel_output_statistics(output, 0));
  wavesel_output_free(output);
}

static void refuses(const char *flag, const char *words) {
  wavesel_output *failure;
  assert(!wavesel_compiler_new(&flag, 1, &failure));
  expect_failure(failure, words, 0);
  assert(!wavesel_compiler_new(&flag, 1, NULL));
}

static void *compile_both(void *compiler) {
  wavesel_output *output = wavesel_compile(compiler, NULL, GOOD, strlen(GOOD));
  assert(wavesel_output_succeeded(output) && strstr(wavesel_output_code(output, NULL), "v_add_f32"));
  assert(wavesel_output_diagnostic(output, 0)->severity == WAVESEL_SEVERITY_WARNING);
  assert(!wavesel_output_diagnostic(output, 1));
  assert(!strcmp(wavesel_output_statistics(output, 0)->function, "twice"));
  wavesel_output_free(output);
  expect_failure(wavesel_compile(compiler, "bad.ll", BAD, strlen(BAD)), "bad.ll:2", 2);
  return NULL;
}

int main(void) {
  refuses("-mcpu=gfx1", "gfx1");
  refuses("-enable-frobnication", "-enable-frobnication");
  refuses("--help", "--help");
  refuses(NULL, "NULL");
  expect_failure(wavesel_compile(NULL, NULL, GOOD, strlen(GOOD)), "NULL", 0);
  assert(!wavesel_output_succeeded(NULL) && !wavesel_output_diagnostic(NULL, 0));
  wavesel_output_free(NULL);
  wavesel_compiler_free(NULL);

  const char *flags[] = {"-mcpu", "gfx1030", "-enable-misched=0"};
  wavesel_output *failure;
  wavesel_compiler *compiler = wavesel_compiler_new(flags, 3, &failure);
  assert(compiler && !failure);
  expect_failure(wavesel_compile(compiler, NULL, NULL, 1), "NULL", 0);
  pthread_t threads[4];
  for (int i = 0; i < 4; i++)
    assert(!pthread_create(&threads[i], NULL, compile_both, compiler));
  for (int i = 0; i < 4; i++)
    pthread_join(threads[i], NULL);
  wavesel_compiler_free(compiler);
  return 0;
}
