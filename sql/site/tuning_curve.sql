-- One row per λ tried by the cross-validation that the current snapshot used.
SELECT
    tuning_curves.penalty, error, standard_error,
    tunings.penalty AS chosen, tunings.games, folds, tunings.as_of
FROM current_snapshot
JOIN tunings USING (tuning_id)
JOIN tuning_curves USING (tuning_id)
ORDER BY tuning_curves.penalty
