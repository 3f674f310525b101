#pragma once

#include "trace/module.h"

#include <QWidget>

class QGridLayout;
class QListWidget;

namespace cnm::inline widgets_controls {

/// A row of module blocks. Buttons add one after the selected block, dragging moves one, and Delete removes one.
class LayoutComposer : public QWidget {
    Q_OBJECT

public:
    LayoutComposer();

    /// Gives each a button.
    void offer(std::vector<Module> modules);

    void setModules(const std::vector<Module>& modules);
    [[nodiscard]] std::vector<Module> modules() const;

Q_SIGNALS:
    void composed(const std::vector<cnm::Module>& modules);

private:
    void insert(Module module);
    void remove();

    QListWidget* m_blocks;
    QGridLayout* m_adders;
};

} // namespace cnm::inline widgets_controls
