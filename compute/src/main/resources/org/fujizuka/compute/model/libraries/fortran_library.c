/* The routines of gfortran's run-time library whose time depends on their arguments. The plugin charges those with a
 * fixed time. */
#include "linear_algebra.h"

/* An array's descriptor, since gfortran 8. */
struct descriptor {
  void *start;
  size_t offset, element_bytes;
  int version;
  signed char rank, type;
  short attribute;
  ptrdiff_t span;
  struct {
    ptrdiff_t stride, lower, upper;
  } dimensions[];
};

enum { REAL_TYPE = 3, COMPLEX_TYPE = 4 };

/* The flags of an I/O statement that has a format. */
enum { LIST_DIRECTED = 1 << 7, HAS_FORMAT = 1 << 12 };

static double extent(const struct descriptor *array, int dimension) {
  return dimension < array->rank
             ? larger(0, array->dimensions[dimension].upper - array->dimensions[dimension].lower + 1)
             : 1;
}

static double elements_in(const struct descriptor *array) {
  double elements = 1;
  for (int i = 0; i < array->rank; i++) elements *= extent(array, i);
  return elements;
}

static struct library_array memory_of(const struct descriptor *array, bool is_written) {
  return (struct library_array){array->start, elements_in(array) * array->element_bytes, !is_written, is_written};
}

static const struct descriptor *descriptor_at(const struct library_call *call, int at) {
  return (void *)call->words[at];
}

/* Some of the routines call one another by their public names. */
static void pass_on_once(struct library_call *call) {
  call->is_leaf = true;
  pass_on_as_whole(call);
}

static void charge_call(const struct library_call *call, struct library_work work) { charge_library_work(call, &work); }

/* The library may set a result's bounds, so the descriptors are read after the call. */
USED static void serve_intrinsic(struct library_call *call) {
  pass_on_once(call);
  const struct descriptor *result = descriptor_at(call, 0), *source = descriptor_at(call, 1);
  charge_call(call, (struct library_work){.step = ARRAY_ELEMENT,
                                          .steps = larger(elements_in(result), elements_in(source)),
                                          .arrays = {memory_of(source, false), memory_of(result, true)}});
}

USED static void serve_matmul(struct library_call *call) {
  pass_on_once(call);
  const struct descriptor *result = descriptor_at(call, 0), *left = descriptor_at(call, 1),
                          *right = descriptor_at(call, 2);
  double k = extent(right, 0), n = extent(right, 1), m = left->rank == 1 ? 1 : extent(left, 0);
  int parts = left->type == COMPLEX_TYPE ? 2 : 1;
  bool has_vector = m == 1 || n == 1;
  charge_call(call, (struct library_work){
                        .speed = has_vector ? VECTOR : FORTRAN_PRODUCT,
                        .flops = 2 * m * n * k * parts * parts,
                        .size = has_vector ? k : mean_side(m, n, k),
                        .is_single = left->element_bytes == 4 * parts,
                        .arrays = {memory_of(left, false), memory_of(right, false), memory_of(result, true)}});
}

/* An argument that is not contiguous is copied before a call, and copied back after it. */
USED static void serve_packing(struct library_call *call) {
  bool packs = *letters_of(call) == 'p';
  pass_on_once(call);
  const struct descriptor *array = descriptor_at(call, 0);
  const void *copy = (void *)(packs ? call->word_result : call->words[1]);
  if (copy == array->start) return;
  struct library_array memory = memory_of(array, !packs);
  charge_call(call, (struct library_work){.step = ARRAY_ELEMENT,
                                          .steps = elements_in(array),
                                          .arrays = {memory, {copy, memory.bytes, !packs, packs}}});
}

USED static void serve_random_array(struct library_call *call) {
  pass_on_once(call);
  const struct descriptor *array = descriptor_at(call, 0);
  charge_call(call, (struct library_work){
                        .step = RANDOM_NUMBER, .steps = elements_in(array), .arrays = {memory_of(array, true)}});
}

/* The letter is a for an array, r for a real number, c for a complex one, and i for any other item. Storage's model
 * times the bytes. */
USED static void serve_transfer(struct library_call *call) {
  char kind = *letters_of(call);
  if (*(const int *)call->words[0] & (LIST_DIRECTED | HAS_FORMAT)) {
    const struct descriptor *array = kind == 'a' ? descriptor_at(call, 1) : NULL;
    bool is_complex = array ? array->type == COMPLEX_TYPE : kind == 'c',
         is_real = array ? array->type == REAL_TYPE : kind == 'r';
    charge_call(call, (struct library_work){.step = is_real || is_complex ? FORMATTED_REAL : FORMATTED_ITEM,
                                            .steps = (array ? elements_in(array) : 1) * (is_complex ? 2 : 1)});
  }
  pass_on_once(call);
}

/* Defines each of the stems with each of the endings. */
#define ROUTINES(stems, endings, server, letters)       \
  __asm__(".irp stem, " stems "\n.irp ending, " endings \
          "\n"                                          \
          "routine _gfortran_\\stem\\ending, GFORTRAN_8, " #server ", ., 0, 1, word, \"" letters "\"\n.endr\n.endr");

ROUTINES("matmul", "_i4,_i8,_r4,_r8,_c4,_c8", serve_matmul, "")
ROUTINES("sum,msum,product,mproduct", "_i4,_i8,_r4,_r8,_c4,_c8", serve_intrinsic, "")
ROUTINES("maxval,mmaxval,minval,mminval,maxloc0_4,maxloc1_4,minloc0_4,minloc1_4", "_i4,_i8,_r4,_r8", serve_intrinsic,
         "")
ROUTINES("reshape", "_4,_8,_r4,_r8,_c4,_c8", serve_intrinsic, "")
ROUTINES("cshift0,cshift1,eoshift0,eoshift1,eoshift2,eoshift3", "_4,_8", serve_intrinsic, "")
ROUTINES("reshape,spread,pack,unpack0,unpack1,norm2_r4,norm2_r8,all_l4,any_l4,count_4_l", "", serve_intrinsic, "")
ROUTINES("internal_pack", "", serve_packing, "p")
ROUTINES("internal_unpack", "", serve_packing, "u")
ROUTINES("arandom", "_r4,_r8", serve_random_array, "")
ROUTINES("transfer_array", ",_write", serve_transfer, "a")
ROUTINES("transfer_real", ",_write", serve_transfer, "r")
ROUTINES("transfer_complex", ",_write", serve_transfer, "c")
ROUTINES("transfer_integer,transfer_logical,transfer_character", ",_write", serve_transfer, "i")
