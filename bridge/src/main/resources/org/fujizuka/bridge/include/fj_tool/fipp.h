#include "fapp.h"
