/* The marks of Fujitsu's profilers. A job's result has the time and the rates of each region of fapp_start. */
#ifndef FUJIZUKA_FAPP_H
#define FUJIZUKA_FAPP_H

#ifdef __cplusplus
extern "C" {
#endif

void fapp_start(const char *name, int number, int level);
void fapp_stop(const char *name, int number, int level);
void fipp_start(void);
void fipp_stop(void);

#ifdef __cplusplus
}
#endif
#endif
