#include "Rule/Written.h"

#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace upraise::tblgen;

size_t upraise::tblgen::opaqueLength(StringRef text) {
  auto through = [&](StringRef end) {
    return std::min(text.find(end, 2), text.size() - end.size()) + end.size();
  };
  if (text.starts_with("//"))
    return std::min(text.find_first_of("\r\n"), text.size());
  if (text.starts_with("/*"))
    return through("*/");
  if (text.starts_with("[{"))
    return through("}]");
  if (!text.starts_with("\""))
    return 0;
  size_t end = 1;
  while (end < text.size() && text[end] != '"')
    end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

StringRef upraise::tblgen::leadingName(StringRef text) {
  return text.take_while([](char c) { return isAlnum(c) || c == '_'; });
}

/// The length of `text` through the first of `ends` that is in no brackets.
static size_t lengthThrough(StringRef text, StringRef ends) {
  int open = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    if (size_t opaque = opaqueLength(text.drop_front(i))) {
      i += opaque - 1;
      continue;
    }
    open += StringRef("([{<").contains(text[i]) -
            StringRef(")]}>").contains(text[i]);
    if (open <= 0 && ends.contains(text[i]))
      return i + 1;
  }
  return text.size();
}

StringRef upraise::tblgen::leadingInstance(StringRef text) {
  size_t name = leadingName(text).size();
  StringRef rest = text.drop_front(name);
  return text.take_front(
      name + (rest.starts_with("<") ? lengthThrough(rest, ">") : 0));
}

StringRef upraise::tblgen::restOfDefinition(StringRef text) {
  return text.take_front(lengthThrough(text, ";}"));
}

static void skipBlanks(StringRef &text) {
  for (text = text.ltrim(); text.starts_with("/") && opaqueLength(text) > 0;)
    text = text.drop_front(opaqueLength(text)).ltrim();
}

void WrittenDags::skipValue(StringRef &text) {
  while (!text.empty() && !StringRef(",)]}>").contains(text.front())) {
    size_t opaque = opaqueLength(text);
    bool opens = opaque == 0 && StringRef("([{<").contains(text.front());
    // Outside the arguments of a bang operator, a parenthesis opens a dag.
    if (text.front() == '(' && !isAlpha(text.data()[-1])) {
      readValue(text);
      continue;
    }
    text = text.drop_front(std::max<size_t>(opaque, 1));
    for (; opens && !text.empty(); text = text.drop_front(!text.empty())) {
      skipValue(text);
      opens = text.starts_with(",");
    }
  }
}

const Written *WrittenDags::readValue(StringRef &text) {
  skipBlanks(text);
  Written &value = all.emplace_back(Written{text});
  if (!text.consume_front("(")) {
    skipValue(text);
    return &value;
  }
  skipBlanks(text);
  value.head = leadingInstance(text);
  text = text.drop_front(value.head.size()).drop_until([](char c) {
    return isSpace(c) || c == '(' || c == ')';
  });
  skipBlanks(text);
  for (bool hasMore = !text.starts_with(")"); hasMore;
       hasMore = text.consume_front(",")) {
    value.arguments.push_back(readValue(text));
    skipValue(text);
  }
  text.consume_front(")");
  return &value;
}

void WrittenDags::add(StringRef text) {
  for (; !text.empty(); text = text.drop_front(!text.empty()))
    skipValue(text);
}

const Written *WrittenDags::find(size_t arity,
                                 function_ref<bool(StringRef)> isHead) const {
  for (const Written &dag : all)
    if (!dag.isTaken && !dag.head.empty() && dag.arguments.size() == arity &&
        isHead(leadingName(dag.head)))
      return &dag;
  return nullptr;
}
