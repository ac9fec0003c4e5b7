/* The work of BLAS's routines. */
#include "linear_algebra.h"

/* clang-format off */
#define RETURNING(returns, id, names, letters, ...) \
  FORMULA(id, __VA_ARGS__) NAMES(id, names, "", "_", 1, returns, letters) NAMES(id, names, "cblas_", "", 0, returns, letters)
#define BLAS(...) RETURNING(word, __VA_ARGS__)

/* Level 1. The columns after the speed are the operations, the size, and the elements of a, b and c. */
BLAS(axpy, "saxpy,daxpy,caxpy,zaxpy", "nxaiCi", VECTOR, 2 * n, n, n, 0, n)
BLAS(scal, "sscal,dscal,cscal,zscal", "nxCi", VECTOR, n, n, 0, 0, n)
BLAS(real_scal, ",,csscal,zdscal", "nrCi", VECTOR, n / 2, n, 0, 0, n)
BLAS(copy, "scopy,dcopy,ccopy,zcopy", "naiZi", VECTOR, 0, n, n, 0, n, .moves = n)
BLAS(swap, "sswap,dswap,cswap,zswap", "nAiCi", VECTOR, 0, n, n, 0, n, .moves = 2 * n)
BLAS(rot, "srot,drot,csrot,zdrot", "nAiCi", VECTOR, 6 * n, n, n, 0, n)
BLAS(rotm, "srotm,drotm", "nAiCi", VECTOR, 6 * n, n, n, 0, n)
BLAS(amax, "isamax,idamax,icamax,izamax", "nai", VECTOR, 0, n, n, .moves = 2 * n)
RETURNING(real, nrm2, "snrm2,dnrm2,scnrm2,dznrm2", "nai", VECTOR, 2 * n, n, n)
RETURNING(real, asum, "sasum,dasum,scasum,dzasum", "nai", VECTOR, n, n, n)
RETURNING(real, dot, "sdot,ddot", "naibi", VECTOR, 2 * n, n, n, n)
RETURNING(real, mixed_dot, "dsdot", "naibi", VECTOR, 2 * n, n, n, n)
RETURNING(real, offset_dot, "sdsdot", "nraibi", VECTOR, 2 * n, n, n, n)
NAMES(dot, ",,cdotu,zdotu", "", "_", 1, real, "naibi")
NAMES(dot, ",,cdotc,zdotc", "", "_", 1, real, "naibi")
NAMES(dot, ",,cdotu,zdotu", "cblas_", "_sub", 0, word, "naibi")
NAMES(dot, ",,cdotc,zdotc", "cblas_", "_sub", 0, word, "naibi")

/* Level 2. */
BLAS(gemv, "sgemv,dgemv,cgemv,zgemv", "otmnxa-bixCi", VECTOR, 2 * m * n, smaller(m, n), m * n, flag ? m : n, flag ? n : m)
BLAS(gbmv, "sgbmv,dgbmv,cgbmv,zgbmv", "otmnkkxa-bixCi", VECTOR, 2 * n * (k + 1), k + 1, n * (k + 1), flag ? m : n, flag ? n : m)
BLAS(symv, "ssymv,dsymv,chemv,zhemv", "o-nxa-bixCi", VECTOR, 2 * n * n, n, n * n / 2, n, n)
BLAS(sbmv, "ssbmv,dsbmv,chbmv,zhbmv", "o-nkxa-bixCi", VECTOR, 2 * n * (2 * k + 1), k + 1, n * (k + 1), n, n)
BLAS(spmv, "sspmv,dspmv,chpmv,zhpmv", "o-nxabixCi", VECTOR, 2 * n * n, n, n * n / 2, n, n)
BLAS(trmv, "strmv,dtrmv,ctrmv,ztrmv", "o---na-Ci", VECTOR, n * n, n, n * n / 2, 0, n)
BLAS(tbmv, "stbmv,dtbmv,ctbmv,ztbmv", "o---nka-Ci", VECTOR, n * (2 * k + 1), k + 1, n * (k + 1), 0, n)
BLAS(tpmv, "stpmv,dtpmv,ctpmv,ztpmv", "o---naCi", VECTOR, n * n, n, n * n / 2, 0, n)
BLAS(trsv, "strsv,dtrsv,ctrsv,ztrsv", "o---na-Ci", VECTOR, n * n, n, n * n / 2, 0, n, .rows = n)
BLAS(tbsv, "stbsv,dtbsv,ctbsv,ztbsv", "o---nka-Ci", VECTOR, n * (2 * k + 1), k + 1, n * (k + 1), 0, n, .rows = n)
BLAS(tpsv, "stpsv,dtpsv,ctpsv,ztpsv", "o---naCi", VECTOR, n * n, n, n * n / 2, 0, n, .rows = n)
BLAS(ger, "sger,dger,cgeru,zgeru", "omnxaibiC", VECTOR, 2 * m * n, smaller(m, n), m, n, m * n)
BLAS(gerc, ",,cgerc,zgerc", "omnxaibiC", VECTOR, 2 * m * n, smaller(m, n), m, n, m * n)
BLAS(syr, "ssyr,dsyr,cher,zher", "o-nraiC", VECTOR, n * n, n, n, 0, n * n / 2)
BLAS(spr, "sspr,dspr,chpr,zhpr", "o-nraiC", VECTOR, n * n, n, n, 0, n * n / 2)
BLAS(syr2, "ssyr2,dsyr2,cher2,zher2", "o-nxaibiC", VECTOR, 2 * n * n, n, n, n, n * n / 2)
BLAS(spr2, "sspr2,dspr2,chpr2,zhpr2", "o-nxaibiC", VECTOR, 2 * n * n, n, n, n, n * n / 2)

/* Level 3. SIDE is the order of a matrix that stands on the left or the right. */
#define SIDE (flag ? m : n)
BLAS(gemm, "sgemm,dgemm,cgemm,zgemm", "o--mnkxa-b-xC", PRODUCT, 2 * m * n * k, mean_side(m, n, k), m * k, k * n, m * n)
BLAS(symm, "ssymm,dsymm,csymm,zsymm", "os-mnxa-b-xC", PRODUCT, 2 * m * n * SIDE, mean_side(m, n, SIDE), SIDE * SIDE / 2, m * n, m * n)
BLAS(hemm, ",,chemm,zhemm", "os-mnxa-b-xC", PRODUCT, 2 * m * n * SIDE, mean_side(m, n, SIDE), SIDE * SIDE / 2, m * n, m * n)
BLAS(syrk, "ssyrk,dsyrk,csyrk,zsyrk", "o--nkxa-xC", TRIANGULAR, n * n * k, mean_side(n, n, k), n * k, 0, n * n / 2)
BLAS(herk, ",,cherk,zherk", "o--nkra-rC", TRIANGULAR, n * n * k, mean_side(n, n, k), n * k, 0, n * n / 2)
BLAS(syr2k, "ssyr2k,dsyr2k,csyr2k,zsyr2k", "o--nkxa-b-xC", TRIANGULAR, 2 * n * n * k, mean_side(n, n, k), n * k, n * k, n * n / 2)
BLAS(her2k, ",,cher2k,zher2k", "o--nkxa-b-rC", TRIANGULAR, 2 * n * n * k, mean_side(n, n, k), n * k, n * k, n * n / 2)
BLAS(trmm, "strmm,dtrmm,ctrmm,ztrmm", "os---mnxa-C", TRIANGULAR, m * n * SIDE, mean_side(m, n, SIDE), SIDE * SIDE / 2, 0, m * n)
BLAS(trsm, "strsm,dtrsm,ctrsm,ztrsm", "os---mnxa-C", TRIANGULAR, m * n * SIDE, mean_side(m, n, SIDE), SIDE * SIDE / 2, 0, m * n)
