package org.fujizuka.bridge.calls;

import java.util.LinkedHashMap;
import java.util.Map;

/** An object that has a name, attributes and an error handler. */
abstract class Attributed {
  final Map<Keyval, Long> attributes = new LinkedHashMap<>(0);
  int handle;
  String name = "";
  ErrorHandler errorHandler = ErrorHandler.FATAL;
}
