/* Finds the functions of the C library and of libgomp that the model of threads replaces. */
#ifndef FUJIZUKA_ORIGINALS_H
#define FUJIZUKA_ORIGINALS_H

#define REPLACEMENT __attribute__((visibility("default")))
#define THREAD_LOCAL __thread __attribute__((tls_model("initial-exec")))

/* clang-format off */
#define EACH_ORIGINAL(X)                                                                                                          \
  X(__libc_start_main) X(get_nprocs) X(pthread_barrier_wait) X(pthread_cancel) X(pthread_cond_broadcast) X(pthread_cond_signal)   \
  X(pthread_cond_wait) X(pthread_create) X(pthread_exit) X(pthread_join) X(pthread_mutex_lock) X(pthread_mutex_trylock)           \
  X(pthread_mutex_unlock) X(pthread_rwlock_rdlock) X(pthread_rwlock_tryrdlock) X(pthread_rwlock_trywrlock) X(pthread_rwlock_unlock) \
  X(pthread_rwlock_wrlock) X(pthread_spin_lock) X(pthread_spin_trylock) X(pthread_spin_unlock) X(sem_post) X(sem_trywait) X(sem_wait)
/* clang-format on */

#define ORIGINAL_FIELD(name) void *name;
extern struct originals {
  EACH_ORIGINAL(ORIGINAL_FIELD)
} originals;

/* Gives the C library's own version of a function. */
#define ORIGINAL(name) ((__typeof__(&name))(originals.name ?: find_original(&originals.name, #name)))

/*
 * All the arguments of libgomp's functions are whole numbers or pointers, so one type serves for those that are only
 * passed on. A result that is narrower than a long must be cast.
 */
typedef long openmp_function(long, long, long, long, long, long, long, long, long, long, long);
#define ANY_PARAMETERS long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k
#define ANY_ARGUMENTS a, b, c, d, e, f, g, h, i, j, k

/* Gives a function of the libgomp that belongs to the code at "caller". */
#define OPENMP_OF(caller, name)                  \
  ({                                             \
    static void *known;                          \
    known ?: find_openmp(&known, #name, caller); \
  })
#define OPENMP(name) OPENMP_OF(__builtin_return_address(0), name)

void *find_original(void **known, const char *name);
void *find_openmp(void **known, const char *name, const void *caller);

/* Finds all of the C library's functions now. */
void find_originals(void);

/* Returns a symbol of the program or of its libraries, or null. */
void *find_optional(const char *name);

#endif
