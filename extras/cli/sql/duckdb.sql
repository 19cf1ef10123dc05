-- Calls and cost by project, from the log's files. Name them first, and the second pattern only once the log has rolled:
--   SET VARIABLE log = ['/var/log/dialtap/aidial.log', '/var/log/dialtap/aidial.log.2*'];
-- Only the listed members are read. Left to detect them, DuckDB fails on header names that differ only in letter case.
WITH calls AS (
  -- DuckDB reads every JSON number as a double. A cast straight to DECIMAL keeps its error; its text has the logged digits.
  SELECT project.id AS project, max(token_usage.deployment_price)::VARCHAR::DECIMAL(38, 18) AS cost
  FROM read_json(getvariable('log'), format = 'newline_delimited', maximum_object_size = 100000000, columns = {
    project: 'STRUCT(id VARCHAR)',
    trace: 'STRUCT(trace_id VARCHAR, core_span_id VARCHAR)',
    token_usage: 'STRUCT(deployment_price DOUBLE)'})
  -- Repeats become one row. DIAL without OpenTelemetry writes zeros for every id, and those rows all stay.
  GROUP BY project.id, trace.trace_id, trace.core_span_id,
    CASE WHEN trace.core_span_id = '0000000000000000' THEN uuid() END
)
SELECT project, count(*) AS calls, coalesce(sum(cost), 0) AS cost
FROM calls
GROUP BY project
ORDER BY cost DESC, project;
