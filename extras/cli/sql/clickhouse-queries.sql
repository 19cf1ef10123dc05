-- A month by project.
SELECT project, count() AS calls, sum(prompt_tokens) AS prompt, sum(completion_tokens) AS completion,
  sum(cost) AS spend, countIf(unpriced != '') AS unpriced_calls
FROM dialtap_calls FINAL
WHERE toYYYYMM(time) = 202612
GROUP BY project
ORDER BY spend DESC, project;

-- Each day, in a time zone, by model.
SELECT toDate(time, 'Europe/Berlin') AS day, model, count() AS calls, sum(cost) AS spend
FROM dialtap_calls FINAL
GROUP BY day, model
ORDER BY day, spend DESC, model;

-- The ten dearest cost centres.
SELECT cost_centre, sum(cost) AS spend
FROM dialtap_calls FINAL
GROUP BY cost_centre
ORDER BY spend DESC, cost_centre
LIMIT 10;
