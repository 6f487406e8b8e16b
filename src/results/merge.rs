//! The shards of one campaign, joined.

use serde_json::Value as Json;

use super::record::LeadRecord;
use super::{Record, Settings, to_json};
use crate::campaign::Shard;
use crate::sorted::{Sort, SortedMap};

/// Each record comes with the name of its file. An error says why they are not one whole campaign.
pub fn merge(mut records: Vec<(String, Record)>) -> Result<Record, String> {
    records.order_by_key(|(_, record)| record.shard);
    check(&records)?;
    let mut records = records.into_iter();
    let (first_name, first) = records.next().expect("a whole campaign has a shard");
    let mut whole = Record { shard: None, ..first };
    let mut leads = std::mem::take(&mut whole.leads);
    for (name, Record { course, leads: more, .. }) in records {
        if whole.course.coverage.as_mut().zip(course.coverage).is_some_and(|(all, more)| !all.merge(more)) {
            return Err(format!("{first_name} and {name} are not of one campaign: their bridges have different code"));
        }
        whole.course.ending = course.ending.max(whole.course.ending);
        whole.course.seconds += course.seconds;
        whole.course.counts.merge(course.counts);
        whole.course.incidents.extend(course.incidents);
        leads.extend(more);
    }

    let mut groups: SortedMap<String, LeadRecord> = SortedMap::new();
    for LeadRecord { group, reach, candidates, exposures } in leads {
        let lead = groups.get_or_insert_with(group.clone(), || LeadRecord { group, ..LeadRecord::default() });
        lead.exposures.merge(exposures);
        lead.reach.merge(reach);
        lead.candidates.extend(candidates);
    }
    Ok(Record { leads: groups.into_values().collect(), ..whole })
}

fn check(records: &[(String, Record)]) -> Result<(), String> {
    let shard_of = |(name, record): &(String, Record)| record.shard.ok_or_else(|| format!("{name} is not a shard's"));
    let shards = records.iter().map(shard_of).collect::<Result<Vec<_>, _>>()?;
    let (Some((first_name, first)), Some(&Shard { count, .. })) = (records.first(), shards.first()) else {
        return Err("there is no shard to merge".into());
    };
    for ((name, record), shard) in records.iter().zip(&shards) {
        let mismatch = |what| format!("{first_name} and {name} are not of one campaign: {what}");
        if shard.count != count {
            return Err(mismatch(format!("one is of {count} shards, and the other of {}", shard.count)));
        }
        difference(&first.settings, &record.settings).map(mismatch).map_or(Ok(()), Err)?;
    }
    if let Some(position) = shards.windows(2).position(|pair| pair[0] == pair[1]) {
        let [(one, _), (other, _)] = [&records[position], &records[position + 1]];
        return Err(format!("shard {} is given twice: {one} and {other}", shards[position]));
    }
    let missing = (1..=count).map(|index| Shard { index, count }).filter(|shard| shards.binary_search(shard).is_err());
    match missing.map(String::from).collect::<Vec<_>>().as_slice() {
        [] => Ok(()),
        [one] => Err(format!("shard {one} is missing")),
        many => Err(format!("shards {:.200} are missing", many.join(", "))),
    }
}

fn difference(one: &Settings, other: &Settings) -> Option<String> {
    fn first_in(key: &str, one: &Json, other: &Json) -> Option<String> {
        match (one, other) {
            (Json::Object(one), Json::Object(other)) => one.keys().chain(other.keys()).find_map(|key| {
                let [one, other] = [one, other].map(|entries| entries.get(key).unwrap_or(&Json::Null));
                first_in(key, one, other)
            }),
            _ => (one != other).then(|| format!("`{key}` is {:.80} and {:.80}", one.to_string(), other.to_string())),
        }
    }
    let [one, other] = [one, other].map(to_json);
    first_in("settings", &one, &other)
}
