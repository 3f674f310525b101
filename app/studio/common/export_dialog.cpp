#include "studio/common/export_dialog.h"

#include "export/figure_files.h"
#include "studio/common/save_dialog.h"

namespace cnm::inline studio_common {
namespace {

QStringList wordsToShow(const TraceExport& what)
{
    if (what.compared.empty()) {
        return qTexts(what.frame.trace->wordTexts());
    }
    QStringList words;
    const WordAlignment alignment = tableOf(what).alignment();
    for (int column = 0; column < alignment.columnCount(); ++column) {
        QStringList different;
        for (size_t row = 0; row < what.compared.size(); ++row) {
            if (const int word = alignment.words[row][column]; word != WordAlignment::gap) {
                different << qText(what.compared[row].trace->words[word].text);
            }
        }
        different.removeDuplicates();
        words << different.join(" / ");
    }
    return words;
}

} // namespace

ExportDialog::ExportDialog(TraceExport what, QWidget* parent)
    : QDialog(parent), m_what(std::move(what)), m_preview(named(plainLabel(), tr("Preview"))), m_note(faintLabel()),
      m_format(named(new QComboBox, tr("File"))), m_content(named(new QComboBox, tr("Show"))),
      m_word(named(new QComboBox, tr("Word"))), m_size(named(new QComboBox, tr("Size"))),
      m_narration(new QCheckBox(tr("A sentence that explains the word"))),
      m_diagram(new QCheckBox(tr("The picture of the model"))),
      m_candidates(new QCheckBox(tr("The word beside its runner-up"))), m_dark(new QCheckBox(tr("A dark background")))
{
    setWindowTitle(tr("Export"));
    m_preview->setAlignment(Qt::AlignCenter);
    m_preview->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    m_preview->setMinimumSize(320, 180);
    m_note->setAlignment(Qt::AlignCenter);
    QDialogButtonBox* buttons = buttonsOf(this, tr("Save…"));
    m_save = buttons->button(QDialogButtonBox::Ok);
    auto* layout = new QGridLayout(this);
    layout->setHorizontalSpacing(16);
    layout->addWidget(m_preview, 0, 0);
    layout->addWidget(m_note, 1, 0);
    layout->addLayout(layOutChoices(), 0, 1);
    layout->addWidget(buttons, 1, 1);
    layout->setColumnStretch(0, 1);
    layout->setRowStretch(0, 1);
    resize(QSize(1080, 500).boundedTo(parent->window()->size() - QSize(30, 50)));
    takeChoices();
}

QLayout* ExportDialog::layOutChoices()
{
    m_format->addItem(tr("Picture (PNG)"), ".png");
    m_format->addItem(tr("Drawing for a paper (PDF)"), ".pdf");
    m_format->addItem(tr("Drawing for the web (SVG)"), ".svg");
    m_format->addItem(tr("Animation (GIF)"), ".gif");
    m_format->addItem(tr("Video (MP4)"), ".mp4");
    if (m_what.compared.empty()) {
        m_format->addItem(tr("Web page that replays it"), ".html");
        m_format->addItem(tr("Trace, to open here again"), ".json");
    }
    for (const auto& [title, style] : {std::pair(tr("The photo at one word"), FigureStyle::Word),
                                       std::pair(tr("A small photo for every word"), FigureStyle::Modules),
                                       std::pair(tr("The links between regions"), FigureStyle::Relations),
                                       std::pair(tr("The whole model"), FigureStyle::Overview)}) {
        m_content->addItem(title, static_cast<int>(style));
    }
    m_content->setCurrentIndex(m_content->findData(static_cast<int>(m_what.style)));
    m_word->addItems(wordsToShow(m_what));
    m_word->setCurrentIndex(m_what.frame.word);
    m_word->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
    m_size->addItem(tr("Slide, 16:9 (1920 × 1080)"), QSize(1920, 1080));
    m_size->addItem(tr("Small slide, 16:9 (1280 × 720)"), QSize(1280, 720));
    m_size->addItem(tr("Slide, 4:3 (1600 × 1200)"), QSize(1600, 1200));
    m_size->addItem(tr("As large as its content"), QSize());
    m_narration->setChecked(true);
    m_diagram->setChecked(m_what.options.hasDiagram);
    m_candidates->setChecked(m_what.options.hasCandidates);
    m_dark->setChecked(m_what.isDark);

    auto* form = new QFormLayout;
    form->setSpacing(9);
    for (QComboBox* box : {m_format, m_content, m_word, m_size}) {
        form->addRow(box->accessibleName(), box);
        connect(box, &QComboBox::currentIndexChanged, this, &ExportDialog::takeChoices);
    }
    auto* extras = new QVBoxLayout;
    form->addRow(tr("With"), extras);
    for (QCheckBox* box : {m_narration, m_diagram, m_candidates, m_dark}) {
        extras->addWidget(box);
        connect(box, &QCheckBox::toggled, this, &ExportDialog::takeChoices);
    }
    form->setRowVisible(m_content, m_what.compared.empty());
    return form;
}

void ExportDialog::takeChoices()
{
    const bool isTrace = suffix() == ".json";
    const bool isStill = QStringList{".png", ".pdf", ".svg"}.contains(suffix());
    const auto asked = static_cast<FigureStyle>(m_content->currentData().toInt());
    const bool isPossible = isStill || (asked == FigureStyle::Overview && !isTrace && suffix() != ".html");
    if (m_what.compared.empty()) {
        m_what.style = isPossible ? asked : FigureStyle::Word;
    }
    m_what.frame.word = m_word->currentIndex();
    m_what.isDark = m_dark->isChecked();
    m_what.options = {m_size->currentData().toSize(), m_narration->isChecked(), m_diagram->isChecked(),
                      m_candidates->isChecked()};
    {
        const QSignalBlocker onlyShown(m_content);
        m_content->setCurrentIndex(m_content->findData(static_cast<int>(m_what.style)));
    }
    m_content->setEnabled(!isTrace && suffix() != ".html");
    m_word->setEnabled(isStill && m_what.style >= FigureStyle::Word);
    m_size->setEnabled(!isTrace);
    m_dark->setEnabled(!isTrace);
    m_narration->setVisible(!isTrace && (m_what.style == FigureStyle::Word || m_what.style == FigureStyle::Relations));
    m_diagram->setVisible(!isTrace && m_what.style == FigureStyle::Word && m_what.compared.empty());
    m_candidates->setHidden(m_diagram->isHidden());
    m_note->setText(
        isTrace ? tr("A trace holds the photo and every number. It opens in Explain on any computer, without a model.")
                : (isStill ? QString() : tr("It plays every word in turn.")));
    try {
        const Figure figure = stillOf(m_what);
        m_picture = figureToImage(figure, std::min(2.0, 1600.0 / figure.size.width()));
    } catch (const Error& error) {
        m_picture = {};
        m_preview->setText(qText(sentenceOf({error.what()})));
    }
    m_save->setEnabled(!m_picture.isNull());
    showPreview();
}

void ExportDialog::showPreview()
{
    if (!m_picture.isNull()) {
        QPixmap shown = QPixmap::fromImage(
            m_picture.scaled(m_preview->size() * devicePixelRatio(), Qt::KeepAspectRatio, Qt::SmoothTransformation));
        QPainter edge(&shown);
        edge.setPen(Theme(palette()).faintText);
        edge.drawRect(shown.rect().adjusted(0, 0, -1, -1));
        edge.end();
        shown.setDevicePixelRatio(devicePixelRatio());
        m_preview->setPixmap(shown);
    }
}

void ExportDialog::ask(const TraceExport& what, const QString& name, Workspace& workspace, QWidget* page)
{
    ExportDialog dialog(what, page);
    std::optional<SaveChoice> choice;
    while (!choice && dialog.exec() == QDialog::Accepted) {
        choice = askWhereToSave(page, tr("Export"), name + dialog.suffix(),
                                {dialog.m_format->currentText().section(" (", 0, 0) + " (*" + dialog.suffix() + ")"});
    }
    if (!choice) {
        return;
    }
    Q_EMIT workspace.statusMessage(tr("Exporting…"));
    const auto work = [chosen = dialog.chosen(), file = choice->file] {
        exportTrace(file, chosen);
        return qText(file);
    };
    workspace.exports.run(
        work, [&workspace](const QString& file) { Q_EMIT workspace.statusMessage(tr("Saved %1").arg(file)); },
        [&workspace](const QString& message) { Q_EMIT workspace.troubled(message); });
}

} // namespace cnm::inline studio_common
