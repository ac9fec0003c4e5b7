package org.fujizuka.bridge.calls;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import org.fujizuka.bridge.abi.Abi;
import org.fujizuka.bridge.handles.InfoObject;
import org.fujizuka.bridge.handles.MpiErrors;
import org.fujizuka.bridge.rank.Call;
import org.fujizuka.bridge.rank.CallTable;

/** The calls on {@code MPI_Info}. */
final class InfoCalls {
  private InfoCalls() {}

  static void addTo(CallTable all) {
    all.on("Info_create", call -> call.putNew("info", new InfoObject(new LinkedHashMap<>())));
    all.on(
        "Info_dup",
        call -> call.putNew("newinfo", new InfoObject(new LinkedHashMap<>(values(call)))));
    all.on(
        "Info_free",
        call -> {
          values(call);
          call.clear("info");
        });
    all.on(
        "Info_set",
        call ->
            values(call).put(text(call, "key", "KEY", "KEY"), text(call, "value", "VAL", "VALUE")));
    all.on(
        "Info_delete",
        call -> {
          if (values(call).remove(call.text("key")) == null) {
            throw MpiErrors.of(
                "INFO_NOKEY", "it has no key " + call.text("key"), "Ask MPI_Info_get first");
          }
        });
    all.on(
        "Info_get",
        call ->
            find(call).ifPresent(value -> call.putText("value", value, call.count("valuelen"))));
    all.on(
        "Info_get_valuelen",
        call -> find(call).ifPresent(value -> call.put("valuelen", value.getBytes(UTF_8).length)));
    all.on("Info_get_nkeys", call -> call.put("nkeys", values(call).size()));
    all.on(
        "Info_get_nthkey",
        call ->
            call.putText(
                "key",
                values(call).keySet().stream()
                    .skip(call.count("n"))
                    .findFirst()
                    .orElseThrow(
                        () ->
                            MpiErrors.of(
                                "ARG",
                                "it has no key number " + call.integer("n"),
                                "They count from 0")),
                Abi.value("MAX_INFO_KEY")));
    all.on(
        "Comm_set_info Win_set_info File_set_info",
        call -> {
          AttributeCalls.subjectOf(call);
          call.hints(call.word("info"));
        });
    // These return the hints that are in use, and the emulator uses none.
    all.on(
        "Comm_get_info Win_get_info File_get_info",
        call -> {
          AttributeCalls.subjectOf(call);
          call.putNew("info_used", new InfoObject(new LinkedHashMap<>()));
        });
  }

  private static Map<String, String> values(Call call) {
    return call.object(InfoObject.class, "info").values();
  }

  private static String text(Call call, String name, String limit, String errorClass) {
    String text = call.text(name);
    int most = Abi.value("MAX_INFO_" + limit) - 1;
    if (text.isEmpty() || text.getBytes(UTF_8).length > most) {
      throw MpiErrors.of(
          "INFO_" + errorClass, "a " + name + " has 1 to " + most + " bytes", "Correct it");
    }
    return text;
  }

  private static Optional<String> find(Call call) {
    String value = values(call).get(call.text("key"));
    call.put("flag", value != null);
    return Optional.ofNullable(value);
  }
}
