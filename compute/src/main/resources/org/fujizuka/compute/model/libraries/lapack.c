/* The work of LAPACK's common routines, by the leading terms of the usual operation counts. LAPACKE calls these. */
#include "linear_algebra.h"

/* clang-format off */
#define LAPACK(id, names, letters, ...) FORMULA(id, __VA_ARGS__) NAMES(id, names, "", "_", 1, word, letters)

#define CUBE (n * n * n)
#define SHORT smaller(m, n)
#define LONG larger(m, n)
#define LU_FLOPS (LONG * SHORT * SHORT - SHORT * SHORT * SHORT / 3)
#define QR_FLOPS (2 * LU_FLOPS)

/* Linear systems, with k right-hand sides. The columns after the speed are the operations, the size, and the elements of a, b and c. */
LAPACK(getrf, "sgetrf,dgetrf,cgetrf,zgetrf", "mnA", FACTORISATION, LU_FLOPS, SHORT, m * n)
LAPACK(getrs, "sgetrs,dgetrs,cgetrs,zgetrs", "-nka--C", TRIANGULAR, 2 * n * n * k, mean_side(n, n, k), n * n, 0, n * k)
LAPACK(gesv, "sgesv,dgesv,cgesv,zgesv", "nkA--C", FACTORISATION, 2 * CUBE / 3 + 2 * n * n * k, n, n * n, 0, n * k)
LAPACK(getri, "sgetri,dgetri,cgetri,zgetri", "nA---w", FACTORISATION, 4 * CUBE / 3, n, n * n)
LAPACK(potrf, "spotrf,dpotrf,cpotrf,zpotrf", "-nA", FACTORISATION, CUBE / 3, n, n * n / 2)
LAPACK(potrs, "spotrs,dpotrs,cpotrs,zpotrs", "-nka-C", TRIANGULAR, 2 * n * n * k, mean_side(n, n, k), n * n / 2, 0, n * k)
LAPACK(posv, "sposv,dposv,cposv,zposv", "-nkA-C", FACTORISATION, CUBE / 3 + 2 * n * n * k, n, n * n / 2, 0, n * k)
LAPACK(potri, "spotri,dpotri,cpotri,zpotri", "-nA", FACTORISATION, 2 * CUBE / 3, n, n * n / 2)
LAPACK(sytrf, "ssytrf,dsytrf,csytrf,zsytrf", "-nA---w", FACTORISATION, CUBE / 3, n, n * n / 2)
LAPACK(hetrf, ",,chetrf,zhetrf", "-nA---w", FACTORISATION, CUBE / 3, n, n * n / 2)
LAPACK(sysv, "ssysv,dsysv,csysv,zsysv", "-nkA--C--w", FACTORISATION, CUBE / 3 + 2 * n * n * k, n, n * n / 2, 0, n * k)
LAPACK(hesv, ",,chesv,zhesv", "-nkA--C--w", FACTORISATION, CUBE / 3 + 2 * n * n * k, n, n * n / 2, 0, n * k)
LAPACK(trtri, "strtri,dtrtri,ctrtri,ztrtri", "--nA", FACTORISATION, CUBE / 3, n, n * n / 2)
LAPACK(trtrs, "strtrs,dtrtrs,ctrtrs,ztrtrs", "---nka-C", TRIANGULAR, n * n * k, mean_side(n, n, k), n * n / 2, 0, n * k)

/* Tridiagonal systems, which call no BLAS. A solution goes down the rows and up again. */
LAPACK(gtsv, "sgtsv,dgtsv,cgtsv,zgtsv", "nkA--C", VECTOR, 3 * n + 5 * n * k, n, n, 0, n * k, .rows = n + n * k)
LAPACK(gttrf, "sgttrf,dgttrf,cgttrf,zgttrf", "nA", VECTOR, 3 * n, n, n, .rows = n)
LAPACK(gttrs, "sgttrs,dgttrs,cgttrs,zgttrs", "-nka----C", VECTOR, 5 * n * k, n, n, 0, n * k, .rows = n * k)
LAPACK(ptsv, "sptsv,dptsv,cptsv,zptsv", "nk-AC", VECTOR, 3 * n + 5 * n * k, n, n, 0, n * k, .rows = n + n * k)

/* Orthogonal factors, of k reflections, and least squares. */
LAPACK(geqrf, "sgeqrf,dgeqrf,cgeqrf,zgeqrf", "mnA---w", FACTORISATION, QR_FLOPS, SHORT, m * n)
LAPACK(gelqf, "sgelqf,dgelqf,cgelqf,zgelqf", "mnA---w", FACTORISATION, QR_FLOPS, SHORT, m * n)
LAPACK(geqp3, "sgeqp3,dgeqp3,cgeqp3,zgeqp3", "mnA----w", SPECTRUM, QR_FLOPS, SHORT, m * n)
LAPACK(orgqr, "sorgqr,dorgqr,cungqr,zungqr", "mnkA---w", FACTORISATION, 4 * m * n * k - 2 * (m + n) * k * k + 4 * k * k * k / 3, k, m * n)
LAPACK(ormqr, "sormqr,dormqr,cunmqr,zunmqr", "s-mnka--C--w", FACTORISATION, 4 * m * n * k - 2 * (flag ? n : m) * k * k, mean_side(m, n, k),
       (flag ? m : n) * k, 0, m * n)
LAPACK(gels, "sgels,dgels,cgels,zgels", "-mnkA-C--w", FACTORISATION, QR_FLOPS + 4 * m * n * k, SHORT, m * n, 0, LONG * k)
LAPACK(gelsd, "sgelsd,dgelsd,cgelsd,zgelsd", "mnkA-C-----w", SPECTRUM, 2 * QR_FLOPS + 4 * m * n * k, SHORT, m * n, 0, LONG * k)

/*
 * Eigenvalues and singular values, where "flag" asks for vectors. Reducing a symmetric matrix takes 4/3 of the cube. Its vectors take
 * the whole to 9 cubes by QR iteration, and to about 4 by the other methods. A generalised problem adds 7/3.
 */
#define SYMMETRIC(with_vectors, more) SPECTRUM, ((flag ? with_vectors : 4.0 / 3) + more) * CUBE, n, n * n
LAPACK(syev, "ssyev,dsyev,cheev,zheev", "t-nA---w", SYMMETRIC(9, 0))
LAPACK(syevd, "ssyevd,dsyevd,cheevd,zheevd", "t-nA---w", SYMMETRIC(4, 0))
LAPACK(syevr, "ssyevr,dsyevr,cheevr,zheevr", "t--nA------------w", SYMMETRIC(4, 0))
LAPACK(syevx, "ssyevx,dsyevx,cheevx,zheevx", "t--nA-----------w", SYMMETRIC(4, 0))
LAPACK(sygv, "ssygv,dsygv,chegv,zhegv", "-t-nA-----w", SYMMETRIC(9, 7.0 / 3))
LAPACK(sygvd, "ssygvd,dsygvd,chegvd,zhegvd", "-t-nA-----w", SYMMETRIC(4, 7.0 / 3))
LAPACK(sygvx, "ssygvx,dsygvx,chegvx,zhegvx", "-t--nA-------------w", SYMMETRIC(4, 7.0 / 3))
LAPACK(sytrd, "ssytrd,dsytrd,chetrd,zhetrd", "-nA-----w", SYMMETRIC(0, 0))
LAPACK(geev, "sgeev,dgeev,cgeev,zgeev", "ttnA-e------w", SPECTRUM, (flag ? 26 : 10) * CUBE, n, n * n)
LAPACK(ggev, "sggev,dggev,cggev,zggev", "ttnA-B-e-------w", SPECTRUM, (flag ? 66 : 30) * CUBE, n, n * n, n * n)
LAPACK(gesvd, "sgesvd,dgesvd,cgesvd,zgesvd", "ttmnA-------w", SPECTRUM, flag ? (6 * LONG + 15 * SHORT) * SHORT * SHORT : 2 * QR_FLOPS, SHORT,
       m * n)
LAPACK(gesdd, "sgesdd,dgesdd,cgesdd,zgesdd", "tmnA-------w", SPECTRUM, flag ? (6 * LONG + 3 * SHORT) * SHORT * SHORT : 2 * QR_FLOPS, SHORT,
       m * n)
