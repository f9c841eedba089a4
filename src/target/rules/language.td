// The classes that rules are written with, and the names that the compiler gives a meaning.

/// Replaces what matches `from` with `to`.
class Rule<dag from, dag to> {
  dag From = from;
  dag To = to;
  /// The rule applies where all of the first and none of the second are present.
  list<Feature> Requires = [];
  list<Feature> Unless = [];
  /// Conditions, in generic operations on bound constants and on facts. All must hold.
  list<dag> When = [];
  /// Rules that this one is tried before, whatever their size. A `defm`'s name stands for all its rules.
  list<Rule> Before = [];
  /// The error that `patterns check` allows a float result, in units of its last place.
  int Ulps = 0;
  /// The error has no such bound, so `patterns check` compares the two sides only roughly.
  bit Approximate = 0;
}

/// Selects instructions.
class Pat<dag from, dag to> : Rule<from, to>;
/// Simplifies a node as it is created, in every DAG stage.
class Rewrite<dag from, dag to> : Rule<from, to>;
/// A rewrite that applies only before legalization.
class Combine<dag from, dag to> : Rule<from, to>;
/// A rewrite that applies only in legalization, to legal types. Rewrites are tried first.
class Expand<dag from, dag to> : Rule<from, to>;

/// Each rule is tried before those that follow it.
class Order<list<Rule> rules> {
  list<Rule> Rules = rules;
}

/// A macro: `(name a, b)` stands for the body with `a` and `b` for the variables that `parameters` lists. A body's other
/// variables are its own. Left of a rule, a fragment with several bodies matches any of them.
class Fragment<dag parameters, list<dag> bodies> {
  dag Parameters = parameters;
  list<dag> Bodies = bodies;
}

/// `(name x)` matches what `x` matches, if the compiler finds that the node has the property.
class Predicate {
  /// Predicates of one group, other than "", never hold together.
  string Group = "";
  /// It needs the node's uses, which only selection knows.
  bit PatternOnly = 0;
  /// It decides whether the node may become part of the root's instructions, in place of the usual test.
  bit Folds = 0;
}

/// `(Name $a, $b)` hands a node to the compiler, which takes it apart into values of these types or declines. No two
/// hooks accept the same node of the same access.
class Hook<list<Type> results> {
  list<Type> Results = results;
}

/// Words with a meaning of their own.
class Keyword;
/// Lists a fragment's parameters.
def ins : Keyword;
/// `imm:$c` matches a constant.
def imm : Keyword;
/// `(with a:$x, b:$y, result)` names values for use further right.
def with : Keyword;
/// `(value $x)` is `$x`, where a DAG is called for.
def value : Keyword;
/// `(inherit x)`: the operation `x` gets the flags of the root that was matched. Without it an operation gets only
/// the root's fast-math flags.
def inherit : Keyword;
/// `(second (INSTRUCTION ...))` is the instruction's second result.
def second : Keyword;
/// `(scc (INSTRUCTION ...))` is the value that the instruction leaves in SCC.
def scc : Keyword;
/// `(clamp (INSTRUCTION ...))` sets the instruction's clamp bit.
def clamp : Keyword;
/// `(exec)` is the mask of active lanes, as an i1.
def exec : Keyword;
/// `(width $x)` is the width of the type of `$x`, as a constant of whichever integer type is called for.
def width : Keyword;
// Facts, for conditions. The first two have the integer type of their operand's width; the third is an i32.
def known_zero : Keyword;
def known_one : Keyword;
def sign_bits : Keyword;

let Group = "unit" in {
  /// The scalar unit can compute the node: all lanes agree on it, and no operand is in a VGPR.
  def uniform : Predicate;
  /// The vector unit computes the node: it is per-lane, or is fed from a VGPR.
  def divergent : Predicate;
}
let PatternOnly = 1 in {
  let Group = "presence" in {
    /// The optional operand is left out.
    def absent : Predicate;
    def present : Predicate;
  }
  /// Nothing else uses the node.
  def one_use : Predicate;
  /// Nothing uses the node's value.
  def unused : Predicate;
  /// A plain load or an operation across lanes that nothing else uses, and that gives the same value where the root is.
  def folded : Predicate { let Folds = 1; }
  /// The node is no load of a byte or a half.
  def not_narrow_load : Predicate;
  /// On this GPU and in this mode, a mixed-precision source converts a half as `fpext` does.
  def mixable : Predicate;

  // The node is an access, and its address is a multiple of so many bytes.
  foreach bytes = [2, 4, 8, 16] in
    def align#bytes : Predicate;
  // The node is an access of this address space.
  foreach space = ["flat", "global", "local", "constant", "private", "buffer"] in
    def ""#space#_space : Predicate { let Group = "space"; }
  let Group = "order" in {
    /// The node is an access that is neither volatile nor atomic.
    def plain_access : Predicate;
    def volatile_access : Predicate;
  }
  let Group = "reuse" in {
    /// The node is an access with `!nontemporal`.
    def nontemporal : Predicate;
    def temporal : Predicate;
  }
  /// The node is an access of memory that nothing writes while the function runs.
  def invariant : Predicate;
}
/// The node is a constant that an instruction encodes without a literal.
def inline_constant : Predicate;
/// The node is known to be neither a signalling NaN nor a denormal that the mode would flush.
def canonical : Predicate;

// The node has the flag. Right of a rewrite, the new node gets it.
class Flag : Predicate;
foreach name = ["nuw", "nsw", "exact", "disjoint", "inbounds", "nnan", "ninf", "nsz", "arcp", "contract", "afn",
                "reassoc", "relaxed"] in
  def ""#name : Flag;
