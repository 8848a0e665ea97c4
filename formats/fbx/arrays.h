#pragma once

#include <vector>

#include "formats/fbx/document.h"
#include "formats/model/budget.h"

namespace kiln::fbx {

// Decodes a document's arrays, within the model's budget.
class Arrays {
 public:
  Arrays(const Document& document, ModelBudget& budget) : document_(document), budget_(budget) {}

  // Returns the record's numbers as int32_t, int64_t, float or double, whichever way they are stored. An
  // absent record has none. So has one that is damaged or too large, which is an error.
  template <typename Number>
  std::vector<Number> Read(const Record& record);

  const Document& document() const { return document_; }
  ModelBudget& budget() { return budget_; }

 private:
  const Document& document_;
  ModelBudget& budget_;
};

}  // namespace kiln::fbx
