//! What a bridge calls a schema's fields, and which lists it flattens.

use super::{Block, Field, PulumiType, Type};
use crate::sorted::Sort;
use crate::value::{Path, Properties, Property, Segment, Text, compare_names, is_bridge_key, position_of};

/// One entry for each field of a block, in the block's order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Naming {
    pub fields: Vec<FieldNaming>,
    /// Each field's Pulumi name and position, sorted.
    by_name: Vec<(Text, usize)>,
    /// Two fields have one Pulumi name, here or further in.
    pub has_namesakes: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FieldNaming {
    pub name: Text,
    /// A one-item list or set, which Pulumi holds as its element.
    pub flattened: bool,
    /// The names in the field's innermost block; empty if it has none.
    pub nested: Naming,
}

impl Naming {
    /// The position of the field that has this Pulumi name.
    pub fn position(&self, name: &str) -> Option<usize> {
        Some(self.by_name[position_of(&self.by_name, name, |(name, _)| name)?].1)
    }
}

impl FromIterator<FieldNaming> for Naming {
    fn from_iter<I: IntoIterator<Item = FieldNaming>>(fields: I) -> Self {
        let fields = Vec::from_iter(fields);
        let mut by_name = Vec::from_iter(fields.iter().map(|field| field.name.clone()).zip(0..));
        by_name.order_by(|(a, _), (b, _)| compare_names(a, b));
        let has_namesakes = by_name.windows(2).any(|pair| pair[0].0 == pair[1].0)
            || fields.iter().any(|field| field.nested.has_namesakes);
        Self { fields, by_name, has_namesakes }
    }
}

/// The Terraform name that the bridge guesses for a Pulumi name when it has no schema to ask.
pub fn snake_case(name: &str) -> String {
    let letters = name.chars().enumerate().flat_map(|(position, letter)| {
        (position > 0 && letter.is_ascii_uppercase()).then_some('_').into_iter().chain([letter.to_ascii_lowercase()])
    });
    letters.collect()
}

/// A block together with its Pulumi names.
#[derive(Clone, Copy)]
pub struct Named<'a> {
    pub block: &'a Block,
    pub naming: &'a Naming,
}

/// A type as Pulumi sees it at one place in a resource.
#[derive(Clone, Copy)]
pub struct Place<'a> {
    pub ty: &'a Type,
    pub flattened: bool,
    nested: &'a Naming,
}

/// A field with its Pulumi name.
#[derive(Clone, Copy)]
pub struct NamedField<'a> {
    pub field: &'a Field,
    pub name: &'a Text,
    pub place: Place<'a>,
}

impl<'a> Named<'a> {
    pub fn field(self, index: usize) -> NamedField<'a> {
        let (field, FieldNaming { name, flattened, nested }) = (&self.block.fields[index], &self.naming.fields[index]);
        NamedField { field, name, place: Place { ty: &field.ty, flattened: *flattened, nested } }
    }

    pub fn fields(self) -> impl Iterator<Item = NamedField<'a>> {
        (0..self.block.fields.len()).map(move |index| self.field(index))
    }

    /// Whether a field or element at any depth passes the test, in a value without secret marks. Another
    /// release may have named the value, so names are read as by [`Self::by_input_name`].
    pub fn any_place(self, properties: &Properties, test: &impl Fn(Place, &Property) -> bool) -> bool {
        let mut entries = properties.iter().filter(|(name, _)| !is_bridge_key(name));
        entries.any(|(name, value)| self.by_input_name(name).is_some_and(|field| field.place.any(value, test)))
    }

    /// The first two sibling fields, at any depth, that have one Pulumi name.
    pub fn namesakes(self) -> Option<[NamedField<'a>; 2]> {
        let Naming { by_name, has_namesakes: true, .. } = self.naming else { return None };
        let here = by_name
            .windows(2)
            .find(|pair| pair[0].0 == pair[1].0)
            .map(|pair| [pair[0].1, pair[1].1].map(|index| self.field(index)));
        let inside = |field: NamedField<'a>| field.place.innermost_object()?.namesakes();
        here.or_else(|| self.fields().find_map(inside))
    }

    pub fn by_pulumi_name(self, name: &str) -> Option<NamedField<'a>> {
        Some(self.field(self.naming.position(name)?))
    }

    /// The field that the SDKv2 bridge takes an input for: failing a Pulumi name, the snake case
    /// of a Terraform name will do.
    pub fn by_input_name(self, name: &str) -> Option<NamedField<'a>> {
        self.by_pulumi_name(name).or_else(|| self.by_terraform_name(&snake_case(name)))
    }

    /// The field that an input is taken for although no field has that Pulumi name.
    pub fn by_mistaken_name(self, name: &str) -> Option<NamedField<'a>> {
        self.by_input_name(name).filter(|field| field.name != name)
    }

    pub fn by_terraform_name(self, name: &str) -> Option<NamedField<'a>> {
        Some(self.field(self.block.position(name)?))
    }

    /// The Pulumi path for a Terraform path.
    /// What the schema does not describe, such as the inside of a dynamic value, keeps its names.
    pub fn pulumi_path(self, path: &Path) -> Path {
        let (mut object, mut place) = (Some(self), None::<Place>);
        let segments = path.segments().iter().filter_map(|segment| {
            let field = match segment {
                Segment::Key(name) => object.and_then(|named| named.by_terraform_name(name)),
                Segment::Index(_) => None,
            };
            let flattened = place.is_some_and(|place| place.flattened);
            place = field.map(|field| field.place).or_else(|| place?.element());
            object = place.and_then(Place::object);
            field.map(|field| Segment::from(field.name)).or_else(|| (!flattened).then(|| segment.clone()))
        });
        segments.collect()
    }

    /// The Pulumi names of the fields along a Terraform path.
    pub fn pulumi_names(self, path: &Path) -> Path {
        let mut object = Some(self);
        let named = self.block.fields_along(path).into_iter().filter_map(|field| {
            let field = object?.by_terraform_name(&field.name)?;
            object = field.place.innermost_object();
            Some(Segment::from(field.name))
        });
        named.collect()
    }

    /// The Terraform path for a Pulumi path, if the schema has it.
    pub fn terraform_path(self, path: &Path) -> Option<Path> {
        let mut segments = Vec::new();
        let mut place: Option<Place> = None;
        for segment in path.segments() {
            if let Some(flat) = place.filter(|place| place.flattened) {
                segments.push(Segment::Index(0));
                place = flat.element();
            }
            match (place.map_or(Some(self), Place::object), segment) {
                (Some(named), Segment::Key(name)) => {
                    let field = named.by_pulumi_name(name)?;
                    segments.push(Segment::from(&field.field.name));
                    place = Some(field.place);
                }
                _ => {
                    segments.push(segment.clone());
                    place = Some(place?.element()?);
                }
            }
        }
        Some(segments.into_iter().collect())
    }
}

impl NamedField<'_> {
    /// Whether a program gives it a string.
    pub fn is_text(self) -> bool {
        *self.place.held().ty == Type::String || self.field.bridged.pulumi_type == Some(PulumiType::String)
    }
}

impl<'a> Place<'a> {
    /// The place of a collection's elements.
    pub fn element(self) -> Option<Self> {
        Some(Self { ty: self.ty.element()?, flattened: false, nested: self.nested })
    }

    /// The place of the value that Pulumi holds here: the element's, if the list is flattened.
    pub fn held(self) -> Self {
        self.element().filter(|_| self.flattened).unwrap_or(self)
    }

    /// Whether the value, or a field or element inside it, passes the test.
    pub fn any(self, value: &Property, test: &impl Fn(Place, &Property) -> bool) -> bool {
        let held = if matches!(value, Property::Unflattened(_)) { self } else { self.held() };
        test(self, value)
            || match (value, held.object(), held.element()) {
                (Property::Object(entries), Some(named), _) => named.any_place(entries, test),
                // Another release may have flattened this list.
                (Property::Object(_), _, Some(element)) if held.ty.is_sequence() => element.any(value, test),
                (Property::Object(entries), _, Some(element)) => {
                    entries.iter().any(|(_, inner)| element.any(inner, test))
                }
                (_, _, Some(element)) => value.items().iter().any(|item| element.any(item, test)),
                _ => false,
            }
    }

    pub fn object(self) -> Option<Named<'a>> {
        match self.ty {
            Type::Object(block) => Some(Named { block, naming: self.nested }),
            _ => None,
        }
    }

    /// The object under any number of collections.
    pub fn innermost_object(self) -> Option<Named<'a>> {
        Some(Named { block: self.ty.innermost_block()?, naming: self.nested })
    }

    /// A Pulumi value at this place, with each of its outermost objects replaced.
    pub fn map_objects(
        self,
        value: &Property,
        change: &mut impl FnMut(Named<'a>, &Properties) -> Properties,
    ) -> Property {
        let held = if matches!(value, Property::Unflattened(_)) { self } else { self.held() };
        match (value, held.object(), held.element()) {
            (Property::Secret(inner), ..) => Property::secret(self.map_objects(inner, change)),
            (Property::Object(entries), Some(named), _) => Property::Object(change(named, entries)),
            (_, _, Some(element)) if element.ty.innermost_block().is_some() => {
                value.map_children(|child| element.map_objects(child, change))
            }
            _ => value.clone(),
        }
    }
}
