/* Compiles a shader to an object file in memory, and prints what it costs.
 *
 *     cc compile.c $(pkg-config --cflags --libs wavesel)
 */
#include <stdio.h>
#include <string.h>
#include <wavesel.h>

static const char SHADER[] = "define amdgpu_ps float @main(float %x) {\n"
                             "  %square = fmul float %x, %x\n"
                             "  ret float %square\n"
                             "}\n";

static void print_diagnostics(const wavesel_output *output) {
  const wavesel_diagnostic *diagnostic;
  for (size_t i = 0; (diagnostic = wavesel_output_diagnostic(output, i)); i++)
    fprintf(stderr, "%s\n", diagnostic->text);
}

int main(void) {
  const char *flags[] = {"-mtriple=amdgcn-mesa-mesa3d", "-mcpu=gfx1100", "-filetype=obj"};
  wavesel_output *output;
  wavesel_compiler *compiler = wavesel_compiler_new(flags, sizeof flags / sizeof *flags, &output);
  if (compiler)
    output = wavesel_compile(compiler, "shader.ll", SHADER, strlen(SHADER));

  print_diagnostics(output);
  bool succeeded = wavesel_output_succeeded(output);
  if (succeeded) {
    size_t size;
    const char *object = wavesel_output_code(output, &size);
    const wavesel_statistics *cost = wavesel_output_statistics(output, 0);
    printf("%.3s object of %zu bytes; %s has %u instructions and %u VGPRs\n", object + 1, size, cost->function,
           cost->instructions, cost->vgprs);
  }
  wavesel_output_free(output);
  wavesel_compiler_free(compiler);
  return !succeeded;
}
