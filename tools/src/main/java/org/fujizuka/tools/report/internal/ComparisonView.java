package org.fujizuka.tools.report.internal;

import java.util.List;
import java.util.Map;

/**
 * The ranking of a job's variants, at the top of the page.
 *
 * @param order the measure that the chart shows first
 * @param cells the table's header, and then its rows
 * @param reasons a line for each variant that has not completed
 * @param labels the names of the variants that completed
 * @param figures by measure, the least, the median and the greatest value of each of those variants
 */
public record ComparisonView(
    String order,
    List<List<String>> cells,
    List<String> reasons,
    List<String> labels,
    Map<String, List<double[]>> figures) {}
