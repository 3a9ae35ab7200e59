-- The nine items of a computed HAS-BLED for each AF stay. `points` is NULL where the record cannot tell, and a point
-- names the finding that gives it, with that finding's evidence.
-- inputs: af_stays, findings
-- columns: source, stay_id, item, points, finding, origin, code, coded_in, note_id, start, end
-- kept: published
WITH listed AS (
    SELECT
        source, stay_id,
        [
            bleeding_item(
                'hypertension', 'systolic_pressure' IN said,
                [if(try_cast(said['systolic_pressure'] AS DOUBLE) > 160, 'systolic_pressure', NULL)]
            ),
            bleeding_item(
                'renal', creatinine IS NOT NULL,
                among(has, ['renal_replacement']) || [if(creatinine >= 2.26, 'creatinine', NULL)]
            ),
            bleeding_item('liver', has_record, among(has, ['liver_disease'])),
            bleeding_item('stroke', has_record, among(has, ['stroke'])),
            bleeding_item('bleeding', has_record, among(has, ['past_bleeding', 'anaemia'])),
            bleeding_item('labile_inr', doac OR NOT anticoagulant, if(doac, [], among(has, ['labile_inr']))),
            bleeding_item('age', age IS NOT NULL, [if(age > 65, 'age', NULL)]),
            bleeding_item('drugs', discharge_drugs_listed, among(has, ['antiplatelet', 'nsaid'])),
            bleeding_item(
                'alcohol', said['alcohol'] = 'false' OR said['alcohol_excess'] = 'false',
                among(has, ['alcohol_excess'])
            )
        ] AS each_item
    FROM af_stays
),

items AS (
    SELECT source, stay_id, unnest(each_item, recursive := true) FROM listed  -- noqa: AL03
)

SELECT source, stay_id, item, points, finding, origin, code, coded_in, note_id, start, "end"
FROM items
LEFT JOIN (SELECT * FROM findings WHERE counts) USING (source, stay_id, finding)
