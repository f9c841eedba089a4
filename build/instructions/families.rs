//! The descriptions of the families of instructions that Rust computes: products, conversions and images.

use tablegen_lite::Records;

use crate::syntax::{camel_case, table};

/// `Opcode::matrix`.
pub fn matrices(records: &Records) -> String {
    let arms = records.of_class("MatrixProduct").map(|product| {
        let element = |it: tablegen_lite::Field| format!("Element::{}", camel_case(&it.string().to_lowercase()));
        let elements: Vec<_> = product.field("Elements").elements().map(element).collect();
        let (name, depth, repeats) = (product.name(), product.int("Depth"), product.bit("RepeatsFactors"));
        let operation = camel_case(product.string("Product"));
        let (factors, sum) = (elements[..2].join(", "), &elements[2]);
        format!("Self::{name} => MatrixShape {{ operation: Op::{operation}, factors: [{factors}], sum: {sum}, depth: {depth}, repeats_factors: {repeats} }},\n")
    });
    let arms: String = arms.collect();
    format!(
        "impl Opcode {{ pub fn matrix(self) -> Option<MatrixShape> {{ Some(match self {{\n{arms}_ => return None }}) }} }}\n"
    )
}

/// `Opcode::block_product`.
pub fn block_products(records: &Records) -> String {
    let arms = records.of_class("BlockProduct").filter_map(|product| {
        let matrices = product.record("Matrices")?;
        let [first, second, sum] =
            ["First", "Second", "Sum"].map(|it| format!("Element::{}", camel_case(&matrices.string(it).to_lowercase())));
        let [size, depth, blocks] = ["Size", "Depth", "Blocks"].map(|it| matrices.int(it));
        let (name, operation, is_sparse) = (product.name(), camel_case(product.string("Product")), matrices.bit("IsSparse"));
        Some(format!("Self::{name} => BlockShape {{ operation: Op::{operation}, factors: [{first}, {second}], sum: {sum}, size: {size}, depth: {depth}, blocks: {blocks}, is_sparse: {is_sparse} }},\n"))
    });
    let arms: String = arms.collect();
    format!(
        "impl Opcode {{ pub fn block_product(self) -> Option<BlockShape> {{ Some(match self {{\n{arms}_ => return None }}) }} }}\n"
    )
}

/// `Opcode::conversion`.
pub fn conversions(records: &Records) -> String {
    let arms = records.of_class("ScaledConversion").filter_map(|instruction| {
        let conversion = instruction.record("Converts")?;
        let [from, to] = ["From", "To"].map(|it| camel_case(&conversion.string(it).to_lowercase()));
        let [stochastic, two, keeps, picks] =
            ["IsStochastic", "HasTwoSources", "KeepsRest", "PicksSource"].map(|it| conversion.bit(it));
        let operation = camel_case(&format!("convert_{}", conversion.string("Suffix")));
        let (name, count) = (instruction.name(), conversion.int("Count"));
        Some(format!(
            "Self::{name} => Conversion {{ operation: Op::{operation}, from: Element::{from}, to: Element::{to}, \
             count: {count}, is_stochastic: {stochastic}, has_two_sources: {two}, keeps_rest: {keeps}, \
             picks_source: {picks} }},\n"
        ))
    });
    let arms: String = arms.collect();
    format!(
        "impl Opcode {{ pub fn conversion(self) -> Option<Conversion> {{ Some(match self {{\n{arms}_ => return None }}) }} }}\n"
    )
}

/// `Opcode::image` and `IMAGES`.
pub fn images(records: &Records) -> String {
    let arms = records.of_class("Image").filter_map(|image| {
        let shape = image.record("Shape")?;
        let [compare, clamp, offset, halves] =
            ["HasCompare", "HasClamp", "HasOffset", "HasHalfGradients"].map(|it| shape.bit(it));
        let (name, kind, level) = (image.name(), shape.string("Kind"), shape.string("Level"));
        Some(format!(
            "Self::{name} => ImageShape {{ kind: ImageKind::{kind}, level: Level::{level}, has_compare: {compare}, \
             has_clamp: {clamp}, has_offset: {offset}, has_half_gradients: {halves} }},\n"
        ))
    });
    let arms: String = arms.collect();
    let rows =
        records.of_class("Image").map(|image| format!("(Opcode::{}, {:?})", image.name(), image.string("Intrinsic")));
    format!(
        "impl Opcode {{ pub fn image(self) -> Option<ImageShape> {{ Some(match self {{\n{arms}_ => return None }}) }} }}\n"
    ) + &table("IMAGES", "(Opcode, &str)", rows)
}
