//! Which real field can stand in for a pattern's. Shrinking has left a pattern only what its bug needs, so a real field
//! must have all of that, and may have more.

use strum::VariantArray;

use crate::audit::Resource;
use crate::audit::condition::Trait;
use crate::audit::plan::{hash, traits_of};
use crate::generate::is_needed;
use crate::schema::{Block, Field, ID, Presence, Type};

pub(super) struct Link<'a> {
    pub pattern: &'a Field,
    pub real: &'a Field,
    /// For each field inside the pattern's.
    pub inner: Vec<Link<'a>>,
    /// The real field's objects need more in them than the pattern gives.
    has_needs: bool,
}

impl<'a> Link<'a> {
    pub(super) fn between(pattern: &'a Field, real: &'a Field, resource: &Resource) -> Option<Self> {
        let sdk = resource.schema.sdk;
        let is_present_alike = match (pattern.presence, real.presence) {
            (Presence::Optional, real) => real.is_settable(),
            (Presence::Computed, real) => real.is_computed(),
            (pattern, real) => pattern == real,
        };
        let flags = |field: &Field| {
            let bridged = &field.bridged;
            [
                field.sensitive,
                field.write_only,
                field.is_flattened(sdk),
                bridged.auto_name,
                bridged.default.is_some(),
                bridged.pulumi_type.is_some(),
            ]
        };
        let may_have = |one: &Trait| !one.holds(pattern) || one.holds(real) || one.is_open(real, sdk, resource.facts);
        let fits = is_present_alike
            && can_hold(&real.ty, &pattern.ty)
            && flags(pattern).into_iter().zip(flags(real)).all(|(needed, has)| has || !needed)
            && (pattern.name == ID) == (real.name == ID)
            && Trait::VARIANTS.iter().all(may_have);
        fits.then_some(())?;
        let [wanted, free] =
            [pattern, real].map(|field| field.ty.innermost_block().into_iter().flat_map(Block::declared));
        let inner = Self::each(wanted, free.clone(), resource)?;
        let mut unlinked = free.filter(|field| inner.iter().all(|link| link.real.name != field.name));
        Some(Self { pattern, real, has_needs: unlinked.any(|field| is_needed(field, sdk)), inner })
    }

    /// Gives each wanted field the plainest free one that can stand in for it.
    pub(super) fn each(
        wanted: impl Iterator<Item = &'a Field>,
        free: impl Iterator<Item = &'a Field> + Clone,
        resource: &Resource,
    ) -> Option<Vec<Self>> {
        let mut links: Vec<Self> = Vec::new();
        for pattern in wanted {
            let untaken = free.clone().filter(|real| links.iter().all(|link| link.real.name != real.name));
            let fitting = untaken.filter_map(|real| Self::between(pattern, real, resource));
            links.push(fitting.min_by_key(Self::extras)?);
        }
        Some(links)
    }

    /// Two links that have the same make the same case, but for names.
    pub(super) fn outline(&self) -> u64 {
        hash((traits_of(self.real), self.has_needs, Vec::from_iter(self.inner.iter().map(Self::outline))))
    }

    /// In how many ways the real field is more than the pattern asks for. Ties go by its traits, and not by its name.
    fn extras(&self) -> (usize, u64) {
        let Self { pattern, real, .. } = self;
        let differences = [
            pattern.presence != real.presence,
            std::mem::discriminant(&pattern.ty) != std::mem::discriminant(&real.ty),
            pattern.sensitive != real.sensitive,
            pattern.max_items != real.max_items,
            Trait::VARIANTS.iter().any(|one| one.holds(pattern) != one.holds(real)),
            self.has_needs,
        ];
        (differences.into_iter().filter(|&differs| differs).count(), self.outline())
    }
}

/// Shrinking turns a set into a list, and any scalar into a string, if it can.
fn can_hold(real: &Type, pattern: &Type) -> bool {
    match (pattern, real) {
        (Type::List(pattern), Type::List(real) | Type::Set(real))
        | (Type::Set(pattern), Type::Set(real))
        | (Type::Map(pattern), Type::Map(real)) => can_hold(real, pattern),
        (Type::Object(_), Type::Object(_)) | (Type::Int | Type::Float, Type::Int | Type::Float) => true,
        (Type::String, real) => real.is_scalar(),
        (pattern, real) => pattern == real,
    }
}
