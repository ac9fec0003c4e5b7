package org.fujizuka.jobs.files;

import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.fujizuka.jobs.pjsub.JobId;
import org.fujizuka.jobs.pjsub.SubJobs;

/** The {@code %} fields that a job's file names may have, by their letters. */
public record PathFields(Map<String, String> values) {
  private static final Pattern FIELD = Pattern.compile("%(\\p{Alpha})");

  static PathFields of(JobId id, String name) {
    String index = Integer.toString(id.index());
    return new PathFields(
        Map.of(
            "j",
            Integer.toString(id.number()),
            "J",
            id.toString(),
            "n",
            name,
            "b",
            id.model() == SubJobs.Model.BU ? index : "",
            "s",
            id.model() == SubJobs.Model.ST ? index : ""));
  }

  PathFields with(String letter, String value) {
    Map<String, String> more = new HashMap<>(values);
    more.put(letter, value);
    return new PathFields(more);
  }

  /** Fills in the fields of a pattern. An unknown field stays as it is. */
  public String expand(String pattern) {
    return FIELD
        .matcher(pattern)
        .replaceAll(
            field -> Matcher.quoteReplacement(values.getOrDefault(field.group(1), field.group())));
  }
}
